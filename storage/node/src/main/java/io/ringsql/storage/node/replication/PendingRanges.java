package io.ringsql.storage.node.replication;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.membership.Cleanup;
import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.transport.Deadline;
import java.util.concurrent.CompletableFuture;

/**
 * Delays requests for ranges that a move is bringing to this node, until {@link Cleanup} has
 * deleted any leftover rows there. Before then, a read could find a row whose tombstone was purged,
 * and a write could count towards a quorum and then be deleted.
 *
 * <p>All of a request's rows have the same replicas, so one token stands for them.
 */
record PendingRanges(MetadataView view, Cleanup cleanup, NodeHost host) {
  /** Completes with metadata of at least the request's epoch, once it can be served. */
  CompletableFuture<Metadata> admit(Request.ReplicaRead read, Deadline deadline) {
    return view.reach(read.epoch(), deadline)
        .thenCompose(
            metadata -> {
              if (isClear(metadata) || metadata.epoch() > read.epoch()) {
                return completedFuture(metadata);
              }
              ReadRequest request = ReadCodec.decode(read.query(), metadata);
              long token = Coordinator.anyToken(request.source());
              return holds(metadata, request.table().id(), token)
                  ? completedFuture(metadata)
                  : awaitClear(deadline);
            });
  }

  CompletableFuture<Metadata> admit(Request.ReplicaWrite write, Deadline deadline) {
    return view.reach(write.epoch(), deadline)
        .thenCompose(
            metadata -> {
              if (isClear(metadata) || !write.tables().stream().allMatch(metadata::hasTable)) {
                return completedFuture(metadata);
              }
              Update update = Update.decode(write.entries());
              if (update.isEmpty()) {
                return completedFuture(metadata);
              }
              byte[] key =
                  update.rows().isEmpty()
                      ? update.deletions().get(0).span().start()
                      : update.rows().get(0).key();
              return holds(metadata, Keys.tableId(key), Keys.tokenOf(key))
                  ? completedFuture(metadata)
                  : awaitClear(deadline);
            });
  }

  /** Says whether no range is waiting for its cleanup. */
  boolean isClear(Metadata metadata) {
    Membership membership = metadata.membership();
    return membership.move() == null || cleanup.isDoneFor(membership.since());
  }

  private boolean holds(Metadata metadata, long table, long token) {
    return metadata
        .replicas(metadata.table(table).keyspace(), token)
        .nodes()
        .contains(view.identity().address());
  }

  private CompletableFuture<Metadata> awaitClear(Deadline deadline) {
    Metadata metadata = view.current();
    if (isClear(metadata)) {
      return completedFuture(metadata);
    } else if (deadline.hasPassed()) {
      throw SqlState.TIMEOUT.error("it is not yet ready for the rows that move to it");
    }
    return host.pause().thenComposeAsync(paused -> awaitClear(deadline), host.workers());
  }
}
