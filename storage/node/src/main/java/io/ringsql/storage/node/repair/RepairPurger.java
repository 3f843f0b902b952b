package io.ringsql.storage.node.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.local.format.PurgeCutoff;
import io.ringsql.storage.local.hash.SpanSummary;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.node.consensus.Proposer;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.replication.ReplicaAccess;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.QuorumCall;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Purges the old tombstones and expired cells in batches that a repair has found equal on every
 * replica.
 *
 * <p>A write that such a tombstone hides may still be in transit: as a hint, as a read repair, or
 * from a node that was paused. Arriving after the purge, it would bring the row back. So a
 * <em>fence</em> is committed first, after which replicas refuse writes from earlier epochs.
 */
final class RepairPurger {
  /** A fence makes every client refresh its metadata, so this much garbage is purged under one. */
  private static final int BYTES_PER_FENCE = 8 << 20;

  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private record Garbage(Update entries, List<Address> holders) {}

  private final ReplicaAccess node;
  private final Proposer proposer;
  private final NodeHost host;
  private final StallRetry stalls;
  private final long since;
  private final Instant before;

  // Calls follow one another.
  private final List<Garbage> covered = new ArrayList<>();
  private long bytes;

  RepairPurger(ReplicaAccess node, Proposer proposer, NodeHost host, long since, Instant before) {
    this.node = node;
    this.proposer = proposer;
    this.host = host;
    this.stalls = new StallRetry(node, host);
    this.since = since;
    this.before = Instant.ofEpochMilli(before.toEpochMilli());
  }

  boolean mayFindGarbageIn(SpanSummary span) {
    return span.mayHaveGarbage(new PurgeCutoff(before));
  }

  CompletableFuture<?> collect(RepairTask task, ReplicaBatch onEveryHolder) {
    Update garbage = onEveryHolder.garbage(before);
    if (!garbage.isEmpty()) {
      covered.add(new Garbage(garbage, task.holders()));
      bytes += garbage.size();
    }
    return bytes < BYTES_PER_FENCE ? completedFuture(null) : flush();
  }

  CompletableFuture<Void> flush() {
    if (covered.isEmpty()) {
      return completedFuture(null);
    }
    Supplier<Membership> ring = () -> node.view().current().membership();
    CompletableFuture<Long> fence =
        stalls
            .run(
                ring.get().voters(),
                () -> proposer.askLeader(new Request.Fence(), ring, host.deadline(TIMEOUT)))
            .thenApply(answer -> answer.as(Response.Described.class).metadata().fence());
    CompletableFuture<Void> purged = fence.thenRun(() -> {});
    for (Garbage garbage : covered) {
      purged = purged.thenComposeAsync(previous -> purge(garbage, fence.join()), host.workers());
    }
    covered.clear();
    bytes = 0;
    return purged;
  }

  private CompletableFuture<Void> purge(Garbage garbage, long fence) {
    Request purge = new Request.Purge(fence, since, before, garbage.entries().encode());
    List<Address> holders = garbage.holders();
    // First send an empty purge, which makes every replica learn of the fence. One that had not
    // could accept a hidden write, and repair would spread it.
    return askAll(
            holders,
            new Request.Purge(fence, since, before, new Update(List.of(), List.of()).encode()))
        .thenCompose(fenced -> askAll(holders, purge));
  }

  private CompletableFuture<Void> askAll(List<Address> holders, Request request) {
    return stalls.run(holders, () -> askOnce(holders, request));
  }

  private CompletableFuture<Void> askOnce(List<Address> holders, Request request) {
    return new QuorumCall(
            node.transport(),
            holders,
            request,
            host.deadline(TIMEOUT),
            Response.Done.class::isInstance)
        .askAll(holders.size())
        .thenAccept(
            result -> {
              if (!result.isMet()) {
                throw StallRetry.stateOf(result)
                    .error("Purging was cut short. %s", result.faults());
              }
            });
  }
}
