package io.ringsql.storage.node.replication;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Replicas;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Quorum;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.ResponseRequirement;
import io.ringsql.storage.ring.transport.Transport;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads and writes single rows in their stored form, at QUORUM, from any node. */
public final class QuorumRows {
  private static final StoreConsistency QUORUM = StoreConsistency.QUORUM;
  private static final ReplicaBatch NOTHING = new ReplicaBatch(List.of(), new Deletions(), null);

  private final ReplicaAccess node;
  private final MetadataView view;
  private final Transport transport;

  public QuorumRows(ReplicaAccess node) {
    this.node = node;
    this.view = node.view();
    this.transport = node.transport();
  }

  /** Reads a row, and repairs it first if need be, so that no later quorum sees an older one. */
  public CompletableFuture<ReplicaBatch> read(
      Metadata metadata, ReadRequest row, long token, Deadline deadline) {
    Replicas replicas = metadata.replicas(row.table().keyspace(), token);
    Request read =
        new Request.ReplicaRead(metadata.epoch(), ReadCodec.encode(row), new byte[0], 1, false);
    List<Address> ordered = node.bestFirst(replicas.all());
    return new QuorumCall(transport, ordered, read, deadline, Response.Entries.class::isInstance)
        .askInTurn(ResponseRequirement.of(replicas, QUORUM))
        .thenCompose(
            result -> {
              if (!result.isMet()) {
                return giveUp(result, replicas);
              }
              List<ReplicaBatch> held =
                  result.answers().values().stream()
                      .map(answer -> ReplicaBatch.decode(answer.as(Response.Entries.class).bytes()))
                      .toList();
              ReplicaBatch merged = ReplicaBatch.merge(Scan.of(row), held);
              if (held.stream().allMatch(batch -> merged.missingFrom(batch).isEmpty())) {
                return completedFuture(merged);
              }
              // Send the repair under the epoch of the read. Under a later one it could get past a
              // fence, and bring back a purged row.
              Request repair =
                  new Request.ReplicaWrite(
                      metadata.epoch(),
                      List.of(row.table().id()),
                      merged.missingFrom(NOTHING).encode(),
                      true);
              return send(repair, replicas, deadline)
                  .thenCompose(
                      sent -> sent.isMet() ? completedFuture(merged) : giveUp(sent, replicas));
            });
  }

  /** Completes once a quorum has synced an update, or its table is gone. */
  public CompletableFuture<Void> write(long table, long token, byte[] update, Deadline deadline) {
    Metadata metadata = view.current();
    if (!metadata.hasTable(table)) {
      return completedFuture(null);
    }
    Replicas replicas = metadata.replicas(metadata.table(table).keyspace(), token);
    Request write = new Request.ReplicaWrite(metadata.epoch(), List.of(table), update, true);
    return send(write, replicas, deadline)
        .thenCompose(
            result ->
                result.isMet()
                    ? completedFuture(null)
                    : catchUp(result, replicas)
                        .thenCompose(newer -> write(table, token, update, deadline)));
  }

  /** Says whether most voters are up, this node included if it is one. */
  public CompletableFuture<Boolean> reachesVoterMajority(Membership ring, Deadline deadline) {
    if (ResponseRequirement.count(ring.voters(), ring.majority()).isMetBy(transport::isUp)) {
      return completedFuture(true);
    }
    return new QuorumCall(transport, ring.voters(), Request.PING, deadline, answer -> true)
        .askAll(ring.majority())
        .thenApply(up -> up.answers().size() >= ring.majority());
  }

  private CompletableFuture<QuorumCall.Result> send(
      Request write, Replicas replicas, Deadline deadline) {
    return new QuorumCall(
            transport, replicas.all(), write, deadline, Response.Done.class::isInstance)
        .askAll(ResponseRequirement.of(replicas, QUORUM));
  }

  private CompletableFuture<ReplicaBatch> giveUp(QuorumCall.Result result, Replicas replicas) {
    return catchUp(result, replicas)
        .thenApply(
            newer -> {
              throw SqlState.SCHEMA_CHANGED.error("The ring changed during a read");
            });
  }

  /**
   * Adopts the newer metadata with which a replica rejected a call. If none did, too few are up.
   */
  private CompletableFuture<Metadata> catchUp(QuorumCall.Result result, Replicas replicas) {
    Metadata newer = view.offerFrom(result);
    if (newer == null) {
      throw Quorum.unavailable(QUORUM, replicas, result);
    }
    return view.adopt(newer);
  }
}
