package io.ringsql.storage.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.Admin;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.local.replica.WritesUnderWay;
import io.ringsql.storage.node.clock.RingClock;
import io.ringsql.storage.node.commit.CommitCoordinator;
import io.ringsql.storage.node.consensus.Consensus;
import io.ringsql.storage.node.consensus.Proposer;
import io.ringsql.storage.node.handoff.Handoff;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.membership.Cleanup;
import io.ringsql.storage.node.membership.FormatUpgrade;
import io.ringsql.storage.node.membership.Heartbeats;
import io.ringsql.storage.node.membership.MembershipController;
import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.node.membership.Watermarks;
import io.ringsql.storage.node.repair.MoveRunner;
import io.ringsql.storage.node.repair.Repairs;
import io.ringsql.storage.node.repair.Scrubber;
import io.ringsql.storage.node.replication.Coordinator;
import io.ringsql.storage.node.replication.QuorumRows;
import io.ringsql.storage.node.replication.Replica;
import io.ringsql.storage.node.replication.ReplicaAccess;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Service;
import io.ringsql.storage.ring.transport.Transport;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's logic, without its sockets, threads and Raft, so that a simulation can run it. It
 * answers requests, and does its periodic work in {@link #tick}.
 */
public final class NodeCore implements Service, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeCore.class);
  private static final Duration MAINTENANCE_TIMEOUT = Duration.ofSeconds(5);

  private final LocalData data;
  private final MetadataView view;
  private final Consensus consensus;
  private final NodeHost host;
  private final Address self;
  private final Handoff handoff;
  private final Replica replica;
  private final Coordinator coordinator;
  private final CommitCoordinator commits;
  private final Proposer proposer;
  private final FormatUpgrade formats;
  private final MetadataChanges changes;
  private final Heartbeats heartbeats;
  private final Cleanup cleanup;
  private final MembershipController controller;
  private final MoveRunner moveRunner;
  private final Repairs repairs;
  private final Scrubber scrubber;
  private final RingClock clock;
  private final Watermarks watermarks;
  private final WritesUnderWay writes = new WritesUnderWay();

  public NodeCore(
      Address self,
      LocalData data,
      Path hints,
      MetadataView view,
      Transport transport,
      Consensus consensus,
      NodeHost machine,
      RepairConfig repairConfig) {
    this.self = self;
    this.data = data;
    this.view = view;
    this.consensus = consensus;
    clock = new RingClock(machine.clock(), machine.nanoClock(), data);
    host = machine.withClock(clock.withZone(ZoneOffset.UTC));
    watermarks = new Watermarks(view.identity().id(), data);
    heartbeats =
        new Heartbeats(view, transport, host, clock, watermarks, () -> fault().isPresent());
    cleanup = new Cleanup(self, data, view, host.background());
    replica = new Replica(data, view, cleanup, host);
    ReplicaAccess access = ReplicaAccess.of(self, replica, view, transport, heartbeats::isFaulty);
    handoff =
        new Handoff(
            hints,
            repairConfig.hintBytes(),
            transport,
            () -> view.current().membership().everyone(),
            host.control(),
            host.nanoClock());
    // Moves and repairs try again by themselves, so only clients' writes leave hints.
    ReplicaAccess hinted = ReplicaAccess.of(self, replica, view, handoff, heartbeats::isFaulty);
    coordinator = new Coordinator(hinted, host.clock());
    commits =
        new CommitCoordinator(
            consensus, view, new QuorumRows(hinted), host.clock(), host.workers());
    proposer = new Proposer(transport, host.afterPause());
    formats = new FormatUpgrade(view, transport, proposer, host.newestFormat());
    changes = new MetadataChanges(view, consensus, proposer, commits, formats);

    controller = new MembershipController(self, view, consensus, transport, heartbeats::isFaulty);
    moveRunner = new MoveRunner(access, proposer, host);
    repairs =
        new Repairs(
            access, proposer, data, host, repairConfig.repairEvery(), repairConfig.purgeAfter());
    scrubber = new Scrubber(data, view, host, repairConfig.repairEvery());
  }

  @Override
  public CompletableFuture<Response> serve(Request request, Deadline deadline) {
    try {
      return admit(request, deadline).exceptionally(NodeCore::failure);
    } catch (RuntimeException e) {
      return completedFuture(failure(e));
    }
  }

  /** Completes once this node knows what the members that answer promptly know. */
  CompletableFuture<?> catchUp() {
    return heartbeats.catchUp();
  }

  /** Starts whatever is due. Call it on the control thread, every {@link Heartbeats#INTERVAL}. */
  public void tick() {
    heartbeats.tick();
    if (isOldCopy()) {
      return;
    }
    handoff.tick();
    commits.tick(host.deadline(MAINTENANCE_TIMEOUT));
    if (consensus.leadingTerm().isPresent()) {
      formats.tick(host.deadline(MAINTENANCE_TIMEOUT));
    }
    if (view.isActive() && fault().isEmpty()) {
      scrubber.tick();
      repairs.tick();
    }
    advanceMove();
  }

  /** Stores what a restart must not forget. It may block. Call it every second. */
  public void save() {
    watermarks.save(view.current().membership().everyone());
    clock.save();
  }

  /** Says whether the other members have seen this node on a later version of its folder. */
  boolean isOldCopy() {
    return watermarks.isOldCopy();
  }

  /** Returns what is wrong with this node's disk, if anything is. It does not block. */
  Optional<RingSqlException> fault() {
    return data.fault().or(consensus::fault);
  }

  /**
   * Takes the next step of a move, if one is due. More calls than ticks only make it end sooner.
   */
  public void advanceMove() {
    cleanup.tick();
    moveRunner.tick();
    controller.tick();
  }

  /**
   * Tells the members that are up that this node has left. One that had not heard would still count
   * on it for a quorum of the old replicas.
   */
  CompletableFuture<?> announceDeparture() {
    return proposer.announce(view.current(), Integer.MAX_VALUE, host.deadline(MAINTENANCE_TIMEOUT));
  }

  RequestCounts requestCounts() {
    return new RequestCounts(
        coordinator.reads(), coordinator.writes(), replica.reads(), replica.writes());
  }

  Admin.Health health() {
    return new Admin.Health(
        data.size(),
        handoff.counts().pending(),
        repairs.last(),
        moveRunner.percent(),
        clock.skew(),
        fault().map(fault -> new Admin.Fault(fault.state(), fault.getMessage())).orElse(null));
  }

  NodeStats stats() {
    Metadata metadata = view.current();
    Membership ring = metadata.membership();
    long up =
        ring.addresses().stream().filter(node -> node.equals(self) || handoff.isUp(node)).count();
    return new NodeStats(
        requestCounts(),
        health(),
        handoff.counts(),
        ring.everyone().size(),
        (int) up,
        metadata.epoch(),
        consensus.leadingTerm().isPresent());
  }

  @Override
  public void close() {
    handoff.close();
    if (data.fault().filter(fault -> fault.state() != SqlState.DISK_FULL).isEmpty()) {
      watermarks.save(view.current().membership().everyone());
      clock.saveLast();
    }
  }

  /** The caller hears of every failure. A bug is logged as well, and the store logs its faults. */
  private static Response failure(Throwable thrown) {
    Response.Failure failure = Response.Failure.of(thrown);
    if (failure.state() == SqlState.INTERNAL) {
      LOG.error("A request failed", thrown);
    }
    return failure;
  }

  /**
   * Serves a request. Until another member has answered, this node knows neither the ring's time
   * nor whether its folder is an old copy. So it first tries to reach them, and serves alone only
   * if that fails.
   */
  private CompletableFuture<Response> admit(Request request, Deadline deadline) {
    if (request instanceof Request.Heartbeat heartbeat) {
      return completedFuture(heartbeats.answer(heartbeat));
    }
    return heartbeats.isInTouch() || request instanceof Request.Describe
        ? route(request, deadline)
        : heartbeats.catchUp().thenCompose(tried -> route(request, deadline));
  }

  /** Gives out a time, or a timestamp, once the ring's clock allows that. */
  private CompletableFuture<Response> whenSettled(
      Supplier<CompletableFuture<Response>> answer, Deadline deadline) {
    if (clock.isSettled()) {
      return answer.get();
    } else if (deadline.hasPassed()) {
      throw SqlState.TIMEOUT.error(
          "The ring's time has just changed, so writes wait for a few seconds");
    }
    return host.pause().thenCompose(paused -> whenSettled(answer, deadline));
  }

  private CompletableFuture<Response> route(Request request, Deadline deadline) {
    if (isOldCopy()) {
      throw SqlState.UNAVAILABLE.error(
          "%s runs on an old copy of its folder, and is stopping", self);
    } else if (request instanceof Request.Read read) {
      return coordinator.read(read, deadline);
    } else if (request instanceof Request.Write write) {
      return writes.track(() -> coordinator.write(write, deadline));
    } else if (request instanceof Request.Decide decide) {
      return whenSettled(() -> writes.track(() -> commits.decide(decide, deadline)), deadline);
    } else if (request instanceof Request.AskTime) {
      return whenSettled(
          () -> completedFuture(new Response.Time(clock.instant(), clock.isAgreed())), deadline);
    } else if (request instanceof Request.FindLeader) {
      return completedFuture(
          consensus.leadingTerm().isPresent() ? new Response.Done() : new Response.NotLeader());
    } else if (request instanceof Request.ChangeSchema change) {
      return changes.changeSchema(change, deadline);
    } else if (request instanceof Request.RemoveMember removeMember) {
      return changes.removeMember(removeMember, deadline);
    } else if (request instanceof Request.Propose propose) {
      return changes.commit(propose.command());
    } else if (request instanceof Request.Fence) {
      return changes.fence(deadline);
    } else if (request instanceof Request.Announce announce) {
      return view.adopt(announce.metadata())
          .thenCompose(adopted -> writes.awaitBeforeCheck(announce.metadata().schema()))
          .thenApply(ended -> new Response.Done());
    } else if (request instanceof Request.Status) {
      return CompletableFuture.supplyAsync(() -> new Response.Status(health()), host.workers());
    } else if (request instanceof Request.Repair repair) {
      return CompletableFuture.supplyAsync(() -> repairs.ask(repair), host.workers());
    }
    return replica.serve(request, deadline);
  }
}
