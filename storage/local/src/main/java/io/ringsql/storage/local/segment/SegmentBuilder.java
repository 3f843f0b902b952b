package io.ringsql.storage.local.segment;

import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds and stores one store's segments, a bounded number at a time. Thread-safe. */
final class SegmentBuilder {
  /** A segment is full once its values take this much heap. */
  private static final int MAX_BYTES = 4 << 20;

  /** It also ends after reading so many times its most rows, or so many batches. */
  private static final int MAX_DEAD_FACTOR = 4;

  private static final int MAX_BATCHES = 64;
  private static final int BATCH_ROWS = 2048;

  /** Segments leave this much disk free, besides as much as they take and the store's reserve. */
  private static final long SPARE_DISK_BYTES = 128 << 20;

  /** A read waits this long at most for other builds, and then goes on with rows. */
  private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private static final Logger LOG = LoggerFactory.getLogger(SegmentBuilder.class);

  private final SegmentDirectory directory;
  private final SegmentStorage storage;
  private final SegmentMemory memory = SegmentMemory.SHARED;

  /** The segments being built or stored. Guarded by this, which is notified as each ends. */
  private int builds;

  /** Whether a wait ran out since a build last ended, as on a stuck disk. Then nobody waits. */
  private boolean stalled;

  /** Where threads wait to build. A claim stops short of these, or it could starve them. */
  private final List<byte[]> awaited = new ArrayList<>();

  SegmentBuilder(SegmentDirectory directory, SegmentStorage storage) {
    this.directory = directory;
    this.storage = storage;
  }

  /**
   * Builds the segment at the start of a span, unless someone else does. It can be read at once,
   * and is stored afterwards. Says whether there is now a segment.
   */
  boolean buildAt(Table table, Span span, Instant now, SegmentPolicy policy) {
    if (memory.hasTooManyHeaders()
        || !storage.hasRoomFor(SPARE_DISK_BYTES + directory.storedBytes())) {
      return false;
    }
    Segment claim = claim(table, span, policy);
    if (claim == null) {
      Segment other = directory.at(span.start());
      return other != null && !other.isClaim();
    }
    Segment segment = null;
    try {
      segment = build(table, claim, now, policy);
    } finally {
      directory.drop(claim);
      endClaim(segment != null);
    }
    if (segment != null) {
      CompletableFuture<?> stored = store(segment);
      if (!policy.background()) {
        stored.join();
      }
    }
    return segment != null;
  }

  private synchronized @Nullable Segment claim(Table table, Span span, SegmentPolicy policy) {
    long deadline = System.nanoTime() + MAX_WAIT_NANOS;
    while (true) {
      Segment there = directory.at(span.start());
      long left = deadline - System.nanoTime();
      if (there == null && builds < memory.maxBuilds()) {
        Span free = span;
        for (byte[] start : awaited) {
          free = Keys.compare(start, span.start()) > 0 ? free.until(start) : free;
        }
        Segment claim = directory.claim(table, free, policy.segmentRows() / 4);
        builds += claim == null ? 0 : 1;
        return claim;
      } else if (there != null && !there.isClaim()) {
        return null;
      } else if (stalled || left <= 0) {
        stalled = true;
        return null;
      }
      awaited.add(span.start());
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return null;
      } finally {
        awaited.remove(span.start());
      }
    }
  }

  /** A build that gave a segment goes on until that is stored. */
  private synchronized void endClaim(boolean built) {
    builds -= built ? 0 : 1;
    stalled = false;
    notifyAll();
  }

  private synchronized void endStoring() {
    builds--;
    stalled = false;
    notifyAll();
  }

  private @Nullable Segment build(Table table, Segment claim, Instant now, SegmentPolicy policy) {
    Scan scan = Scan.of(table, List.of(new Scan.Step(claim.span, false)));
    RowsBuilder rows = new RowsBuilder(table, policy.keyStep());
    RowReader reader = new RowReader(table, now);
    Bytes position = null;
    long read = 0;
    int batches = 0;
    do {
      int wanted = Math.min(BATCH_ROWS, policy.segmentRows() - rows.size());
      ReplicaBatch batch = storage.readRows(scan, position, wanted, /* caches= */ false);
      for (int row = 0; row < batch.rows().size(); row++) {
        byte[] key = batch.rows().key(row);
        if (rows.bytes() >= MAX_BYTES) {
          return directory.install(claim, key, rows.build());
        }
        rows.add(reader, batch, row, key);
      }
      position = batch.end();
      read += wanted;
    } while (position != null
        && rows.size() < policy.segmentRows()
        && read < (long) MAX_DEAD_FACTOR * policy.segmentRows()
        && ++batches < MAX_BATCHES);
    return directory.install(
        claim, position == null ? claim.span.end() : position.toArray(), rows.build());
  }

  private CompletableFuture<?> store(Segment segment) {
    return storage
        .write(() -> directory.storing(segment))
        .handle(
            (stored, failure) -> {
              if (failure != null) {
                LOG.debug("A segment could not be stored, and is dropped", failure);
                directory.drop(segment);
              }
              segment.unstored = null;
              endStoring();
              return null;
            });
  }
}
