package io.ringsql.storage.ring.socket;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.Transport;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Keeps one multiplexed connection to each node that is asked for. */
public final class SocketTransport implements Transport, AutoCloseable {
  private static final long FORGET_EVERY_SECONDS = 1;

  private final EventLoops loops;
  private final Credentials credentials;
  private final UUID cluster;
  private final MemoryBudget backlogs;
  private final Map<Address, Peer> peers = new ConcurrentHashMap<>();

  private volatile boolean closed;

  /** Makes a transport that talks only to the nodes of one cluster. */
  public SocketTransport(EventLoops loops, Credentials credentials, UUID cluster) {
    this(loops, credentials, cluster, Runtime.getRuntime().maxMemory());
  }

  /** Sizes its limits for a heap of this many bytes. */
  SocketTransport(EventLoops loops, Credentials credentials, UUID cluster, long heap) {
    this.loops = loops;
    this.credentials = credentials;
    this.cluster = cluster;
    this.backlogs = new MemoryBudget(heap / 8);
  }

  /** Asks whichever nodes are at these addresses for the metadata of their rings. */
  public static QuorumCall.Result discover(
      EventLoops loops, Credentials credentials, List<Address> nodes, Deadline deadline) {
    try (SocketTransport any = new SocketTransport(loops, credentials, Greeting.ANY_CLUSTER)) {
      return new QuorumCall(
              any, nodes, new Request.Describe(0), deadline, Response.Described.class::isInstance)
          .gather(1)
          .join();
    }
  }

  /** From now on, forgets any node that is not among {@code members}, once its calls have ended. */
  public void keepOnly(Supplier<? extends Collection<Address>> members) {
    if (closed) {
      return;
    }
    Collection<Address> kept = members.get();
    peers.forEach(
        (node, peer) -> {
          if (!kept.contains(node) && peers.remove(node, peer)) {
            peer.retire();
          }
        });
    var unused = loops.next().schedule(() -> keepOnly(members), FORGET_EVERY_SECONDS, SECONDS);
  }

  @Override
  public void send(Address node, Request request, Deadline deadline, Receiver receiver) {
    byte[] message;
    try {
      message = MessageCodec.encode(request);
    } catch (RingSqlException tooLarge) {
      receiver.answered(Response.Failure.of(tooLarge));
      return;
    }
    peer(node).send(new Call(message, deadline, receiver));
  }

  @Override
  public boolean isUp(Address node) {
    return peer(node).isUp();
  }

  private Peer peer(Address node) {
    Peer known = peers.get(node);
    if (known != null) {
      return known;
    }
    Peer added =
        peers.computeIfAbsent(node, key -> new Peer(key, loops, credentials, cluster, backlogs));
    if (closed) {
      added.close();
    }
    return added;
  }

  /** Fails every call that is under way. */
  @Override
  public void close() {
    closed = true;
    peers.values().forEach(Peer::close);
  }
}
