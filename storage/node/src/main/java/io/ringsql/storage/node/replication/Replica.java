package io.ringsql.storage.node.replication;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.local.replica.Batch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.node.membership.Cleanup;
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
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** This node's own rows, as coordinators see them. */
public final class Replica implements Service {
  /** Runs work where it arrives, which may be an event loop. */
  static final Executor AT_ONCE = Runnable::run;

  private final LocalData data;
  private final MetadataView view;
  private final Cleanup cleanup;
  private final Executor workers;
  private final LongAdder reads = new LongAdder();
  private final LongAdder writes = new LongAdder();

  public Replica(LocalData data, MetadataView view, Cleanup cleanup, Executor workers) {
    this.data = data;
    this.view = view;
    this.cleanup = cleanup;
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
    } else if (request instanceof Request.ReplicaWrite write) {
      // Rows are moved from what replicas held when the move began, and a later write must go to
      // the new ones too. A write from before the fence may be one that a purged tombstone hid.
      return view.reach(write.epoch(), deadline)
          .thenCompose(
              reached ->
                  write(
                      write.tables(),
                      write.entries(),
                      now -> write.epoch() >= Math.max(now.membership().since(), now.fence())));
    } else if (request instanceof Request.Hint hint) {
      return view.reach(hint.epoch(), deadline)
          .thenComposeAsync(
              reached -> write(hint.tables(), hint.entries(), now -> hint.epoch() >= now.fence()),
              workers);
    } else if (request instanceof Request.Purge purge) {
      return view.reach(purge.fence(), deadline).thenComposeAsync(reached -> purge(purge), workers);
    } else if (request instanceof Request.PrepareMove prepare) {
      return view.reach(prepare.since(), deadline).thenApply(reached -> prepare(prepare.since()));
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

  /** Fails as {@link Outdated} if rows may have been dropped that were here at {@code epoch}. */
  Batch read(long epoch, Scan scan, @Nullable Bytes position, int budget) {
    reads.increment();
    Batch batch = data.read(scan, position, budget);
    // Rows are dropped only after the metadata that takes them away is current.
    Metadata after = view.current();
    if (!after.hasTable(scan.table().id()) || after.membership().since() > epoch) {
      throw new Outdated(after);
    }
    return batch;
  }

  private CompletableFuture<Response> read(Request.ReplicaRead read, Metadata metadata) {
    if (metadata.epoch() > read.epoch()) {
      return completedFuture(new Response.Stale(metadata, false));
    }
    ReadRequest request = ReadCodec.decode(read.query(), metadata);
    Bytes position = read.position().length == 0 ? null : Bytes.copyOf(read.position());
    return CompletableFuture.<Response>supplyAsync(
            () -> {
              Batch batch = read(read.epoch(), Scan.of(request), position, read.budget());
              return new Response.Entries(
                  read.digestOnly() ? batch.digest().toArray() : batch.encode());
            },
            executorFor(request))
        .exceptionally(Outdated::asStale);
  }

  private CompletableFuture<Response> write(
      List<Long> tables, byte[] entries, Predicate<Metadata> timely) {
    Update update = Update.decode(entries);
    return view.whileCurrent(
        metadata -> {
          if (!timely.test(metadata) || !tables.stream().allMatch(metadata::hasTable)) {
            return completedFuture(new Response.Stale(metadata, false));
          }
          writes.increment();
          return answer(data.apply(update));
        });
  }

  private CompletableFuture<Response> purge(Request.Purge purge) {
    Update garbage = Update.decode(purge.garbage());
    return view.whileCurrent(
        metadata ->
            metadata.membership().since() == purge.since()
                ? answer(data.purge(garbage, purge.before()))
                : completedFuture(new Response.Stale(metadata, false)));
  }

  private Response prepare(long since) {
    return cleanup.isDoneFor(since)
        ? new Response.Done()
        : new Response.Failure(SqlState.WRONG_STATE, "it is not ready for the move");
  }

  private static CompletableFuture<Response> answer(CompletableFuture<Void> synced) {
    return synced.handle(
        (done, fault) -> fault == null ? new Response.Done() : Response.Failure.of(fault));
  }
}
