package io.ringsql.storage.node.simulation;

import static io.ringsql.storage.node.simulation.Timeline.MILLI;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Service;
import io.ringsql.storage.ring.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Carries encoded messages, and loses, delays, repeats and reorders them. */
final class SimulatedNetwork {
  private record Link(Address from, Address to) {}

  private record Port(Incarnation life, Service service) {}

  private final Timeline time;
  private final NetworkConditions conditions;
  private final Map<Address, Port> ports = new HashMap<>();
  private final List<Link> cuts = new ArrayList<>();
  private long hints;

  SimulatedNetwork(Timeline time, NetworkConditions conditions) {
    this.time = time;
    this.conditions = conditions;
  }

  void listen(Address address, Incarnation life, Service service) {
    ports.put(address, new Port(life, service));
  }

  Transport transport(Address self, Incarnation life) {
    return new Endpoint(self, life);
  }

  /** Cuts one direction of a link for a while. */
  void cut(Address from, Address to, long span) {
    Link link = new Link(from, to);
    cuts.add(link);
    time.after(span, () -> cuts.remove(link));
  }

  /** Says whether a node is running, and can both hear and answer {@code from}. */
  boolean reaches(Address from, Address node) {
    return listens(node)
        && ports.get(node).life().isRunning()
        && !isCut(from, node)
        && !isCut(node, from);
  }

  /** Returns how many hints have arrived. */
  long hints() {
    return hints;
  }

  private boolean listens(Address node) {
    return ports.containsKey(node) && !ports.get(node).life().hasEnded();
  }

  private boolean isCut(Address from, Address to) {
    return cuts.contains(new Link(from, to));
  }

  private final class Endpoint implements Transport {
    private final Address self;
    private final Incarnation life;
    private final Set<Address> suspects = new HashSet<>();

    Endpoint(Address self, Incarnation life) {
      this.self = self;
      this.life = life;
    }

    @Override
    public boolean isUp(Address node) {
      if (reaches(self, node)) {
        suspects.remove(node);
      }
      return listens(node) && !suspects.contains(node);
    }

    @Override
    public void send(Address node, Request request, Deadline deadline, Receiver receiver) {
      Call call = new Call(node, Duration.ofNanos(deadline.remainingNanos()), receiver);
      if (!listens(node) || (!isUp(node) && isCut(self, node))) {
        life.after(20 * MILLI, () -> call.fail(SqlState.CANNOT_CONNECT, false));
        return;
      }
      call.startTimers();
      byte[] message = MessageCodec.encode(request);
      boolean write = request instanceof Request.ReplicaWrite;
      if (!isCut(self, node) && !conditions.loses(write)) {
        time.after(conditions.requestDelay(write), () -> call.arrive(message));
      }
      // A client relies on its one answer to say whether its request took effect.
      if (request instanceof Request.BetweenNodes && conditions.repeats(write)) {
        time.after(conditions.longDelay(), () -> call.arrive(message));
      }
    }

    private final class Call {
      private final Address node;
      private final Duration allowed;
      private final Receiver receiver;
      private boolean over;

      Call(Address node, Duration allowed, Receiver receiver) {
        this.node = node;
        this.allowed = allowed;
        this.receiver = receiver;
      }

      /** A silent connection breaks sooner than a real one, so that more happens in a short run. */
      void startTimers() {
        long timeout = allowed.toNanos() / 1000;
        long broken = time.between(400 * MILLI, 1500 * MILLI);
        life.after(
            Math.min(250 * MILLI, timeout / 2),
            () -> {
              if (!over) {
                suspects.add(node);
                receiver.stalled();
              }
            });
        life.after(
            Math.min(timeout, broken),
            () -> fail(timeout < broken ? SqlState.TIMEOUT : SqlState.CONNECTION_LOST, true));
      }

      void arrive(byte[] message) {
        Port port = ports.get(node);
        port.life()
            .run(
                () -> {
                  Request request = MessageCodec.decodeRequest(message);
                  hints += request instanceof Request.Hint ? 1 : 0;
                  Deadline deadline =
                      Deadline.after(allowed.minus(allowed.dividedBy(10)), time::nanos);
                  // The reply is an event of its own, since a future would swallow a failed check.
                  var unused =
                      port.service()
                          .serve(request, deadline)
                          .whenComplete(
                              (response, fault) ->
                                  time.after(0, () -> reply(request, response, fault)));
                });
      }

      void reply(Request request, Response response, Throwable fault) {
        if (fault != null
            || (response instanceof Response.Failure failure
                && failure.state() == SqlState.INTERNAL)) {
          throw new AssertionError(node + " answered " + request + " with " + response, fault);
        }
        if (!(request instanceof Request.Describe || request instanceof Request.Heartbeat)) {
          time.trace(() -> self + " asked " + node + " " + request + ": " + response);
        }
        byte[] message = MessageCodec.encode(response);
        if (!isCut(node, self) && !conditions.loses(false)) {
          life.after(
              conditions.messageDelay(),
              () -> {
                if (!over) {
                  over = true;
                  receiver.answered(MessageCodec.decodeResponse(message));
                }
              });
        }
      }

      void fail(SqlState state, boolean sent) {
        if (!over) {
          over = true;
          receiver.failed(state.error("%s gave no answer", node), sent);
        }
      }
    }
  }
}
