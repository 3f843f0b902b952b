package io.ringsql.storage.node.simulation;

import static io.ringsql.storage.node.simulation.Timeline.MILLI;
import static io.ringsql.storage.node.simulation.Timeline.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.node.consensus.MetadataCommand;
import io.ringsql.storage.node.consensus.Proposal;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.Transport;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Breaks things and changes the ring, until the faults are turned off. Every fault ends by itself.
 */
final class Nemesis {
  private final SimulatedCluster cluster;
  private final Timeline time;
  private final Transport transport;
  private final List<Runnable> deeds;

  Nemesis(SimulatedCluster cluster) {
    this.cluster = cluster;
    time = cluster.time();
    transport = cluster.outsider();
    List<Runnable> faults =
        List.of(
            () -> crash(anyNode()),
            () -> isolate(anyNode()),
            this::pause,
            this::cutLink,
            cluster.raft()::depose,
            this::changeSegments,
            this::repair);
    List<Runnable> moves =
        List.of(
            () -> amidWrites(this::join),
            () -> amidWrites(this::join),
            () -> amidWrites(this::decommission),
            () -> amidWrites(this::changeFactor),
            () -> amidWrites(this::changeFactor),
            this::remove);
    // A move shuts out late writes as a fence does, so some runs repair instead.
    List<Runnable> upkeep = time.chance(0.3) ? Collections.nCopies(8, this::repair) : moves;
    deeds = Stream.concat(faults.stream(), upkeep.stream()).toList();
  }

  void start() {
    time.after(
        time.between(200 * MILLI, 1400 * MILLI),
        () -> {
          if (!cluster.conditions().isCalm()) {
            time.oneOf(deeds).run();
            start();
          }
        });
  }

  /**
   * Has every member repair its share, and returns once all have. The network must be free of
   * faults.
   */
  void repairAll() {
    Request repair = new Request.Repair(time.anyId(), List.of());
    for (Address node : ring().addresses()) {
      Response answer;
      int polls = 0;
      do {
        assertThat(polls++).as("polls of the last repair on %s", node).isLessThan(100_000);
        CompletableFuture<QuorumCall.Result> asked = ask(node, repair);
        time.runUntil(node + " answers", asked::isDone);
        answer = asked.join().answer();
        assertThat(answer).as("the last repair on %s", node).isInstanceOf(Response.Repairing.class);
      } while (!answer.as(Response.Repairing.class).finished());
    }
  }

  private void crash(Address node) {
    SimulatedMachine machine = cluster.machine(node);
    if (machine.life().hasEnded()) {
      return;
    }
    time.note(node + " crashes");
    machine.life().end();
    time.after(
        span(),
        () -> {
          // One that was removed stays away, if the voters can do without it.
          if (!ring().isLost(node)
              || ring().move().lost().size() > 1
              || cluster.raft().voters() < 3) {
            time.note(node + " restarts");
            machine.start();
          }
        });
  }

  private void changeSegments() {
    for (SimulatedMachine machine : cluster.members()) {
      if (time.chance(0.5)) {
        time.note(machine.address() + " drops its segments");
        machine.data().segments().dropAll();
      } else {
        machine.data().segments().build(cluster.rows(), time.skewedClock().instant());
      }
    }
  }

  private void pause() {
    Address node = anyNode();
    long span = span();
    time.note(node + " pauses for " + span / MILLI);
    cluster.machine(node).life().pause(span);
  }

  /** Clients still reach the node. */
  private void isolate(Address node) {
    long span = span();
    time.note(node + " is isolated for " + span / MILLI);
    for (Address other : ring().addresses()) {
      if (!other.equals(node)) {
        cluster.network().cut(node, other, span);
        cluster.network().cut(other, node, span);
      }
    }
  }

  private void cutLink() {
    Address from = anyNode();
    Address to = anyNode();
    if (!from.equals(to)) {
      time.note("The link from " + from + " to " + to + " is cut");
      cluster.network().cut(from, to, span());
    }
  }

  /** Mostly lets a move overtake the writes before it, on the network or on their way to disk. */
  private void amidWrites(Runnable move) {
    long lead = 300 * MILLI;
    if (time.chance(0.4)) {
      cluster.conditions().jamWrites(lead);
    } else if (time.chance(0.7)) {
      cluster.members().stream()
          .filter(machine -> time.chance(0.7))
          .forEach(machine -> machine.stallDisk(time.between(2 * lead, 3 * lead)));
    }
    time.after(lead, move);
  }

  private void join() {
    if (ring().everyone().size() < 6) {
      MetadataCommand join = new MetadataCommand.Join(ring().since(), cluster.newMember());
      tellAll(new Request.Propose(new Proposal(time.anyId(), join).encode()));
    }
  }

  private void decommission() {
    if (ring().target().size() > 3) {
      removeMember(time.oneOf(ring().members()), Request.RemoveMember.Mode.DECOMMISSION);
    }
  }

  /** An operator cannot tell a dead node from one that is cut off. */
  private void remove() {
    if (ring().target().size() > 2) {
      Member member = time.oneOf(ring().target());
      if (time.chance(0.5)) {
        crash(member.address());
      } else {
        isolate(member.address());
      }
      removeMember(member, Request.RemoveMember.Mode.REMOVE);
    }
  }

  private void removeMember(Member member, Request.RemoveMember.Mode mode) {
    tellAll(new Request.RemoveMember(time.anyId(), member.id(), mode));
  }

  private void changeFactor() {
    Replication copies = new Replication.Simple(time.oneOf(List.of(1, 2, 3, 3, 3, 5)));
    tellAll(
        new Request.ChangeSchema(
            time.anyId(),
            new SchemaChange.AlterKeyspace(SimulatedCluster.KEYSPACE, copies, false)));
  }

  private void repair() {
    tellAll(new Request.Repair(time.anyId(), List.of()));
  }

  private void tellAll(Request request) {
    for (Address node : ring().addresses()) {
      var unused = ask(node, request);
    }
  }

  private CompletableFuture<QuorumCall.Result> ask(Address node, Request request) {
    Deadline deadline = Deadline.after(SimulatedCluster.CLIENT_TIMEOUT, time::nanos);
    return new QuorumCall(transport, List.of(node), request, deadline, answer -> true).askAll(1);
  }

  private Membership ring() {
    return cluster.agreed().membership();
  }

  private Address anyNode() {
    return time.oneOf(ring().addresses());
  }

  private long span() {
    return time.between(50 * MILLI, time.chance(0.3) ? 4 * SECOND : SECOND);
  }
}
