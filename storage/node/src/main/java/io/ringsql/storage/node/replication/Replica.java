package io.ringsql.storage.node.replication;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.local.replica.Batch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Service;
import io.ringsql.storage.type.Bytes;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** This node's own rows, as coordinators see them. */
public final class Replica implements Service {
  /** Runs work where it arrives, which may be an event loop. */
  static final Executor AT_ONCE = Runnable::run;

  private final LocalData data;
  private final MetadataView view;
  private final Executor workers;
  private final AtomicInteger writesUnderWay = new AtomicInteger();
  private final LongAdder reads = new LongAdder();
  private final LongAdder writes = new LongAdder();

  public Replica(LocalData data, MetadataView view, Executor workers) {
    this.data = data;
    this.view = view;
    this.workers = workers;
  }

  public long reads() {
    return reads.sum();
  }

  public long writes() {
    return writes.sum();
  }

  @Override
  public CompletableFuture<Response> serve(Request request, Deadline deadline) {
    if (request instanceof Request.ReplicaRead read) {
      return view.reach(read.epoch(), deadline).thenCompose(metadata -> read(read, metadata));
    }
    if (request instanceof Request.ReplicaWrite write) {
      return view.reach(write.epoch(), deadline).thenCompose(metadata -> write(write));
    }
    if (request instanceof Request.CheckEmpty check) {
      return view.reach(check.epoch(), deadline).thenApplyAsync(this::checkEmpty, workers);
    }
    Metadata metadata = view.current();
    boolean newer = metadata.epoch() > ((Request.Describe) request).knownEpoch();
    return completedFuture(newer ? new Response.Described(metadata) : new Response.Done());
  }

  /** One row takes less time to read than to hand to another thread. Anything more is handed. */
  Executor executorFor(ReadRequest request) {
    boolean oneRow =
        request.source() instanceof Source.Partitions listed
            && listed.partitions().size() == 1
            && listed.partitions().get(0).slices().size() == 1
            && listed.partitions().get(0).slices().get(0).isSingleRow(request.table());
    return oneRow ? AT_ONCE : workers;
  }

  Batch read(Scan scan, @Nullable Bytes position, int budget) {
    reads.increment();
    return data.read(scan, position, budget);
  }

  private CompletableFuture<Response> read(Request.ReplicaRead read, Metadata metadata) {
    if (metadata.epoch() > read.epoch()) {
      return completedFuture(new Response.Stale(metadata, false));
    }
    ReadRequest request = ReadCodec.decode(read.query(), metadata);
    Bytes position = read.position().length == 0 ? null : Bytes.copyOf(read.position());
    return CompletableFuture.supplyAsync(
        () -> {
          Batch batch = read(Scan.of(request), position, read.budget());
          // Rows are removed only after the metadata that drops their table is current.
          Metadata after = view.current();
          if (!after.hasTable(request.table().id())) {
            return new Response.Stale(after, false);
          }
          return new Response.Entries(
              read.digestOnly() ? batch.digest().toArray() : batch.encode());
        },
        executorFor(request));
  }

  /**
   * A write is counted before it looks at the membership, and a join changes the membership before
   * it looks at the count. So either the write is turned back, or the join sees it.
   */
  private CompletableFuture<Response> write(Request.ReplicaWrite write) {
    Update update = Update.decode(write.entries());
    writesUnderWay.incrementAndGet();
    Metadata metadata = view.current();
    if (write.epoch() < metadata.membership().since()
        || !write.tables().stream().allMatch(metadata::hasTable)) {
      writesUnderWay.decrementAndGet();
      return completedFuture(new Response.Stale(metadata, false));
    }
    writes.increment();
    return data.apply(update)
        .handle(
            (synced, fault) -> {
              writesUnderWay.decrementAndGet();
              return fault == null ? new Response.Done() : Response.Failure.of(fault);
            });
  }

  private Response checkEmpty(Metadata metadata) {
    if (writesUnderWay.get() > 0 || data.holdsDataOf(metadata.schema())) {
      throw SqlState.WRONG_STATE.error("it holds rows");
    }
    return new Response.Done();
  }
}
