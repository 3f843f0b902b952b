package io.ringsql.storage.node.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.node.consensus.MetadataCommand;
import io.ringsql.storage.node.consensus.Proposal;
import io.ringsql.storage.node.consensus.Proposer;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.replication.ReplicaAccess;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Replicas;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.QuorumCall;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies this node's part of the rows in a move, and reports to the leader when that is done.
 *
 * <p>It starts once every node refuses writes sent before the move began. Every acknowledged write
 * is then either on an old replica, from which it is copied, or already on a quorum of the new
 * replicas.
 *
 * <p>Progress is not stored. After a crash the node starts its part again. Ranges that were already
 * copied have equal hashes, so they are not sent twice.
 */
public final class MoveRunner {
  private static final Logger LOG = LoggerFactory.getLogger(MoveRunner.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final ReplicaAccess node;
  private final Proposer proposer;
  private final NodeHost host;
  private volatile @Nullable RepairSession session;
  private CompletableFuture<?> work = completedFuture(null);
  private volatile String lastFault = "";

  public MoveRunner(ReplicaAccess node, Proposer proposer, NodeHost host) {
    this.node = node;
    this.proposer = proposer;
    this.host = host;
  }

  /** Returns how much of its part of the move this node has done, or null if there is no move. */
  public @Nullable Integer percent() {
    Membership membership = membership();
    if (!membership.unfinished().contains(node.self())) {
      return membership.move() == null ? null : 100;
    }
    RepairSession current = session;
    return current != null && current.since() == membership.since() ? current.percent() : 0;
  }

  /** Starts or resumes whatever is due. Ticks run one at a time. */
  public void tick() {
    Metadata metadata = node.view().current();
    Membership membership = metadata.membership();
    if (!work.isDone() || !membership.unfinished().contains(node.self())) {
      return;
    }
    RepairSession known = session;
    RepairSession copy =
        known != null && known.since() == membership.since()
            ? known
            : new RepairSession(node, host, metadata, Replicas::isMoving, List.of(), null);
    session = copy;
    List<Address> nodes = membership.addresses();
    work =
        new QuorumCall(
                node.transport(),
                nodes,
                new Request.PrepareMove(copy.since()),
                host.deadline(TIMEOUT),
                Response.Done.class::isInstance)
            .askAll(nodes.size())
            .thenCompose(
                prepared ->
                    prepared.isMet()
                        ? copy.run().thenCompose(copied -> report(copy))
                        : completedFuture(metadata))
            .whenComplete((reported, fault) -> note(fault));
  }

  private CompletableFuture<Metadata> report(RepairSession copy) {
    Proposal finished = Proposal.of(new MetadataCommand.FinishCopy(copy.since(), node.self()));
    return proposer
        .propose(finished, this::membership, host.deadline(TIMEOUT))
        .thenCompose(node.view()::adopt);
  }

  private void note(@Nullable Throwable fault) {
    String message = fault == null ? lastFault : RingSqlException.from(fault).getMessage();
    if (!message.equals(lastFault)) {
      lastFault = message;
      LOG.warn("Moving rows was interrupted, and will resume: {}", message);
    }
  }

  private Membership membership() {
    return node.view().current().membership();
  }
}
