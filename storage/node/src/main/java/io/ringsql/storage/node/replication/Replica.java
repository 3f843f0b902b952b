package io.ringsql.storage.node.replication;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.dead.DeadRows;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.hash.SpanMap;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.ScanBatch;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.local.segment.LocalRead;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.membership.Cleanup;
import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Service;
import io.ringsql.storage.type.Bytes;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Serves coordinators' reads and writes of the rows on this node. */
public final class Replica implements Service {
  /** Runs work where it arrives, which may be an event loop. */
  private static final Executor AT_ONCE = Runnable::run;

  private static final int SMALL_PAYLOAD_BYTES = 16 << 10;
  private static final long MAX_UNSYNCED_BYTES =
      Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** About what a write in the disk's queue takes besides its entries. */
  private static final int WRITE_OVERHEAD_BYTES = 1024;

  private final LocalData data;
  private final MetadataView view;
  private final Cleanup cleanup;
  private final PendingRanges pendingRanges;
  private final InstantSource clock;
  private final Executor workers;
  private final Executor afterPause;
  private final LongAdder reads = new LongAdder();
  private final LongAdder writes = new LongAdder();
  private final AtomicLong unsyncedBytes = new AtomicLong();
  private volatile CompletableFuture<?> lastWrite = completedFuture(null);

  public Replica(LocalData data, MetadataView view, Cleanup cleanup, NodeHost host) {
    this.data = data;
    this.view = view;
    this.cleanup = cleanup;
    this.pendingRanges = new PendingRanges(view, cleanup, host);
    this.clock = host.clock();
    this.workers = host.workers();
    this.afterPause = host.afterPause();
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
      return pendingRanges
          .admit(read, deadline)
          .thenComposeAsync(metadata -> read(read, metadata, deadline), executorFor(read.query()));
    } else if (request instanceof Request.ReplicaWrite write) {
      // Refuse a write from before the last move began: copying may already have passed its rows,
      // so it must be sent to the new replicas too. Refuse one from before the last fence too,
      // since the tombstone that hid it may have been purged.
      return pendingRanges
          .admit(write, deadline)
          .thenComposeAsync(
              reached ->
                  write(
                      write.epoch(),
                      write.tables(),
                      write.entries(),
                      write.accepted() ? data::applyCopy : data::apply,
                      now -> write.epoch() >= Math.max(now.membership().since(), now.fence()),
                      deadline),
              executorFor(write.entries()));
    } else if (request instanceof Request.Hint hint) {
      return view.reach(hint.epoch(), deadline)
          .thenComposeAsync(
              reached ->
                  write(
                      hint.epoch(),
                      hint.tables(),
                      hint.entries(),
                      data::apply,
                      now -> hint.epoch() >= now.fence(),
                      deadline),
              workers);
    } else if (request instanceof Request.Purge purge) {
      return view.reach(purge.fence(), deadline).thenComposeAsync(reached -> purge(purge), workers);
    } else if (request instanceof Request.HashSpans hash) {
      return view.reach(hash.epoch(), deadline)
          .thenApplyAsync(reached -> hash(hash, reached), workers)
          .exceptionally(Outdated::asStale);
    } else if (request instanceof Request.HashDeadRows dead) {
      return view.reach(dead.epoch(), deadline)
          .thenApplyAsync(reached -> hash(dead, reached, deadline), workers)
          .exceptionally(Outdated::asStale);
    } else if (request instanceof Request.EstimateSize estimate) {
      return view.reach(estimate.epoch(), deadline)
          .thenApplyAsync(reached -> estimate(estimate, deadline), workers);
    } else if (request instanceof Request.PrepareMove prepare) {
      return view.reach(prepare.since(), deadline).thenApply(reached -> prepare(prepare.since()));
    }
    Metadata metadata = view.current();
    boolean newer = metadata.epoch() > ((Request.Describe) request).knownEpoch();
    return completedFuture(newer ? new Response.Described(metadata) : new Response.Done());
  }

  /** Starts a read that was asked for at {@code epoch}. It does not block. */
  Reader reader(long epoch, ReadRequest request) {
    return new Reader(epoch, Scan.of(request));
  }

  /** Returns a table's span hashes. It may block, and fails as {@link Reader#read} does. */
  SpanMap spans(long epoch, long table) {
    SpanMap spans = data.hashes().of(table);
    checkStillHeld(epoch, table);
    return spans;
  }

  /** A large write or query is decoded by a worker, so that it does not hold up an event loop. */
  Executor executorFor(byte[] payload) {
    return payload.length <= SMALL_PAYLOAD_BYTES ? AT_ONCE : workers;
  }

  /** Completes once the disk is not far behind the writes that were given to it. */
  CompletableFuture<?> keepingUp() {
    return unsyncedBytes.get() <= MAX_UNSYNCED_BYTES ? completedFuture(null) : lastWrite;
  }

  private CompletableFuture<Response> read(
      Request.ReplicaRead read, Metadata metadata, Deadline deadline) {
    if (metadata.epoch() > read.epoch()) {
      return completedFuture(new Response.Stale(metadata, false));
    }
    Reader reader = reader(read.epoch(), ReadCodec.decode(read.query(), metadata));
    Bytes position = read.position().length == 0 ? null : Bytes.copyOf(read.position());
    return CompletableFuture.<Response>supplyAsync(
            () -> {
              deadline.checkNotPassed();
              ReplicaBatch batch = reader.read(position, read.budget());
              return new Response.Entries(
                  read.digestOnly() ? batch.digest().toArray() : batch.encode());
            },
            reader.executor())
        .exceptionally(Outdated::asStale);
  }

  private CompletableFuture<Response> write(
      long epoch,
      List<Long> tables,
      byte[] entries,
      Function<Update, CompletableFuture<Void>> store,
      Predicate<Metadata> timely,
      Deadline deadline) {
    Predicate<Metadata> admits = now -> timely.test(now) && tables.stream().allMatch(now::hasTable);
    CompletableFuture<Response> answer =
        apply(epoch, Update.decode(entries), store, admits, deadline);
    long cost = (long) entries.length + WRITE_OVERHEAD_BYTES;
    unsyncedBytes.addAndGet(cost);
    lastWrite = answer.handle((response, fault) -> unsyncedBytes.addAndGet(-cost));
    return answer;
  }

  /**
   * Applies a write, and retries while the disk's queue is full. The request keeps its memory
   * reserved meanwhile, which slows down its caller.
   */
  private CompletableFuture<Response> apply(
      long epoch,
      Update update,
      Function<Update, CompletableFuture<Void>> store,
      Predicate<Metadata> admits,
      Deadline deadline) {
    return view.<CompletableFuture<Response>>whileCurrent(
            metadata -> {
              if (!admits.test(metadata)) {
                return completedFuture(new Response.Stale(metadata, false));
              }
              writes.increment();
              boolean moved = epoch < metadata.membership().since();
              return answer(store.apply(moved ? stillHeld(update, metadata) : update));
            })
        .thenCompose(
            answer -> {
              if (answer.isFailure(SqlState.OVERLOADED) && !deadline.hasPassed()) {
                return completedFuture(update)
                    .thenComposeAsync(
                        again -> apply(epoch, again, store, admits, deadline), afterPause);
              }
              return completedFuture(answer);
            });
  }

  /**
   * Leaves out the rows that have moved away since a hint was made. The cleanup may have run
   * already, so nothing else would delete them.
   */
  private Update stillHeld(Update update, Metadata metadata) {
    Address self = view.identity().address();
    return update.filter(
        key -> {
          String keyspace = metadata.table(Keys.tableId(key)).keyspace();
          return metadata.replicas(keyspace, Keys.tokenOf(key)).all().contains(self);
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

  private Response hash(Request.HashDeadRows request, Metadata metadata, Deadline deadline) {
    deadline.checkNotPassed();
    if (metadata.epoch() > request.epoch()) {
      return new Response.Stale(metadata, false);
    } else if (!pendingRanges.isClear(metadata)) {
      return new Response.Hashes(List.of());
    }
    Scan scan = Scan.of(ReadCodec.decode(request.query(), metadata));
    DeadRows.Found found =
        data.deadRows()
            .search(
                scan,
                request.from(),
                request.until(),
                request.now(),
                ReadRequest.DEFAULT_PAGE_WORK);
    checkStillHeld(request.epoch(), scan.table().id());
    return new Response.Hashes(found.reachedLimit() ? List.of(found.run().hash()) : List.of());
  }

  private Response hash(Request.HashSpans request, Metadata metadata) {
    if (metadata.epoch() > request.epoch()) {
      return new Response.Stale(metadata, false);
    }
    // Leftover rows that are about to be deleted must not count towards a quorum.
    SpanMap spans =
        pendingRanges.isClear(metadata) ? spans(request.epoch(), request.table()) : SpanMap.UNKNOWN;
    return new Response.Hashes(
        request.spans().stream().map(span -> spans.summary(span).hash()).toList());
  }

  /** Checking after a read is enough: rows are deleted only once the new metadata is current. */
  private void checkStillHeld(long epoch, long table) {
    Metadata after = view.current();
    if (!after.hasTable(table) || after.membership().since() > epoch) {
      throw new Outdated(after);
    }
  }

  private Response estimate(Request.EstimateSize request, Deadline deadline) {
    deadline.checkNotPassed();
    Metadata metadata = view.current();
    return metadata.epoch() > request.epoch()
        ? new Response.Stale(metadata, false)
        : new Response.Size(
            data.estimateSize(metadata.table(request.table()), request.ranges(), clock.instant()));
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

  /**
   * One scan of these rows. A small row in memory takes less time to read than to hand to another
   * thread, so it is read as the reader is made. All other scans go to the workers.
   */
  final class Reader {
    private final long epoch;
    private final Scan scan;
    private final Executor executor;
    private @Nullable ReplicaBatch readAhead;
    private @Nullable LocalRead local;

    private Reader(long epoch, Scan scan) {
      this.epoch = epoch;
      this.scan = scan;
      this.readAhead = data.readFromMemory(scan);
      this.executor = readAhead == null ? workers : AT_ONCE;
    }

    Scan scan() {
      return scan;
    }

    /** Returns where to call {@link #read}, and to work on its batches. */
    Executor executor() {
      return executor;
    }

    /**
     * Reads a batch. It fails as {@link Outdated} if a move or a schema change since the request's
     * epoch may have deleted rows.
     */
    ReplicaBatch read(@Nullable Bytes position, int budget) {
      reads.increment();
      ReplicaBatch batch =
          readAhead != null && position == null ? readAhead : data.read(scan, position, budget);
      readAhead = null;
      checkStillHeld();
      return batch;
    }

    /**
     * Reads a collector's next batch, from segments where there are any. It cannot be merged with
     * another replica's. It fails as {@link #read} does.
     *
     * @param until a position not to pass, if any
     */
    ScanBatch readAlone(RowCollector collector, byte @Nullable [] until) {
      if (readAhead != null) {
        return read(collector.position(), collector.batchRows());
      }
      reads.increment();
      if (local == null) {
        local = data.localRead(collector);
      }
      ScanBatch batch = local.read(until);
      checkStillHeld();
      return batch;
    }

    DeadRows deadRows() {
      return data.deadRows();
    }

    /** Fails as {@link #read} does, for what was read in another way. */
    void checkStillHeld() {
      Replica.this.checkStillHeld(epoch, scan.table().id());
    }

    SpanMap spans() {
      return Replica.this.spans(epoch, scan.table().id());
    }
  }
}
