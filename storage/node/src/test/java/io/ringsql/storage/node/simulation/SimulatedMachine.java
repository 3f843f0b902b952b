package io.ringsql.storage.node.simulation;

import static io.ringsql.storage.node.simulation.Timeline.MILLI;

import io.ringsql.storage.local.disk.PacedData;
import io.ringsql.storage.local.segment.SegmentPolicy;
import io.ringsql.storage.node.NodeCore;
import io.ringsql.storage.node.consensus.Consensus;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.membership.Heartbeats;
import io.ringsql.storage.node.membership.Identity;
import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Transport;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.Executor;

/** A node's folder, and the real node that runs on it between crashes. */
final class SimulatedMachine implements AutoCloseable {
  private final SimulatedCluster cluster;
  private final Timeline time;
  private final Address address;
  private final Path folder;
  private final PacedData data;
  private final Clock clock;
  private Incarnation life;
  private MetadataView view;
  private NodeCore core;
  private long diskResumes;

  SimulatedMachine(SimulatedCluster cluster, Path folder, Member member, Metadata known) {
    this.cluster = cluster;
    this.folder = folder;
    time = cluster.time();
    address = member.address();
    clock = time.skewedClock();
    data = new PacedData(folder, () -> time.chance(0.7));
    data.segments()
        .setPolicy(time.chance(0.2) ? SegmentPolicy.OFF : SegmentPolicy.eager(2 + time.below(12)));
    new Identity(member.id(), address, known).save(data);
  }

  Address address() {
    return address;
  }

  PacedData data() {
    return data;
  }

  Incarnation life() {
    return life;
  }

  void stallDisk(long span) {
    diskResumes = time.now() + span;
  }

  void start() {
    NetworkConditions conditions = cluster.conditions();
    life = new Incarnation(time);
    data.restart(life.thread(() -> Math.max(conditions.taskDelay(), diskResumes - time.now())));
    NodeHost host =
        new NodeHost(
            clock,
            time::nanos,
            life.pool(conditions::taskDelay),
            life.thread(conditions::taskDelay),
            life.thread(conditions::backgroundDelay),
            life.pool(() -> 25 * MILLI),
            Metadata.NEWEST_FORMAT);
    Transport transport = cluster.network().transport(address, life);
    view = new MetadataView(Identity.load(data).orElseThrow(), data, transport, host.control());
    Consensus consensus = cluster.raft().peer(address, life, view::offer);
    core =
        new NodeCore(
            address,
            data,
            folder.resolve("hints"),
            view,
            transport,
            consensus,
            host,
            cluster.repairConfig());
    cluster.network().listen(address, life, core);
    repeat(host.control(), Heartbeats.INTERVAL.toMillis() * MILLI, core::tick);
    repeat(host.control(), 1000 * MILLI, core::save);
    repeat(host.control(), 50 * MILLI, this::followMembership);
  }

  /** Says whether the node has dropped what it does not hold under this membership. */
  boolean hasCleanedFor(Membership membership) {
    return life.isRunning()
        && view.current().membership().since() == membership.since()
        && core.serve(
                    new Request.PrepareMove(membership.since()),
                    Deadline.after(Duration.ofSeconds(1), time::nanos))
                .getNow(null)
            instanceof Response.Done;
  }

  @Override
  public void close() {
    data.close();
  }

  private void followMembership() {
    if (view.identity().retired()) {
      time.note(address + " retires");
      life.end();
    } else {
      core.advanceMove();
    }
  }

  private void repeat(Executor control, long interval, Runnable maintenance) {
    control.execute(
        () -> {
          maintenance.run();
          life.after(interval, () -> repeat(control, interval, maintenance));
        });
  }
}
