package io.ringsql.storage.node.replication;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Replicas;
import io.ringsql.storage.ring.protocol.PageCodec;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Quorum;
import io.ringsql.storage.ring.transport.ResponseRequirement;
import io.ringsql.storage.type.Bytes;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One page of a read, gathered batch by batch until it is full. Replicas are merged before a row is
 * filtered or counted, so a stale row cannot match, and a deleted one does not use up a limit.
 */
final class PageRead {
  private final ReadRequest request;
  private final boolean columnar;
  private final DigestRead batches;
  private final RowCollector collector;
  private final Deadline deadline;

  PageRead(
      ReplicaAccess node,
      Request.Read read,
      ReadRequest request,
      Replicas replicas,
      Instant now,
      Deadline deadline) {
    this.request = request;
    this.columnar = read.columnar();
    this.deadline = deadline;
    // The other replicas filter nothing.
    byte[] query =
        request.keyFilters().isEmpty()
            ? read.query()
            : ReadCodec.encode(request.withKeyFilters(List.of()));
    this.batches =
        new DigestRead(
            node,
            read.epoch(),
            request,
            query,
            participants(node.self(), replicas, read.consistency()));
    Bytes progress = read.position().length == 0 ? null : Bytes.copyOf(read.position());
    this.collector = new RowCollector(request, batches.scan(), now, progress);
  }

  CompletableFuture<Response> start() {
    return completedFuture(this).thenComposeAsync(PageRead::run, batches.executor());
  }

  private CompletableFuture<Response> run() {
    while (collector.wantsBatch()) {
      deadline.checkNotPassed();
      CompletableFuture<ReplicaBatch> batch =
          batches.read(collector.position(), collector.batchRows(), deadline);
      if (!batch.isDone()) {
        return batch.thenAccept(collector::add).thenCompose(added -> run());
      }
      collector.add(batch.join());
    }
    return completedFuture(page());
  }

  private static DigestRead.Participants participants(
      Address self, Replicas replicas, StoreConsistency level) {
    // At ONE this node answers alone. It is an old replica, so during a move a new one has nothing
    // more.
    boolean alone = level == StoreConsistency.ONE || level == StoreConsistency.LOCAL_ONE;
    return new DigestRead.Participants(
        replicas.all(),
        alone ? ResponseRequirement.all(List.of(self)) : ResponseRequirement.of(replicas, level),
        result ->
            result.timedOut()
                ? SqlState.TIMEOUT.error("The read timed out at %s: %s", level, result.faults())
                : Quorum.unavailable(level, replicas, result));
  }

  private Response page() {
    Page page = collector.takePage();

    Bytes next = collector.progress();
    return new Response.Rows(
        page.batch().size(),
        PageCodec.encode(page.batch(), request.selectors(), columnar),
        page.rowsExamined(),
        next == null ? new byte[0] : next.toArray(),
        batches.asked());
  }
}
