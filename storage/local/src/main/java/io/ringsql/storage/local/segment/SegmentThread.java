package io.ringsql.storage.local.segment;

import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The background work on one store's segments. It builds only while the store is idle, so that it
 * delays no request. It also frees the space of dropped segments, and drops all if the disk is
 * nearly full. The thread starts when there is first something to do.
 */
final class SegmentThread implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentThread.class);
  private static final int TICK_MILLIS = 500;
  private static final int IDLE_TICKS = 6;

  /** With less room than this besides the store's reserve, rows need the segments' space. */
  private static final long MIN_SPARE_DISK_BYTES = 64 << 20;

  private static final long MIN_GARBAGE_BYTES = 16 << 20;

  private final SegmentDirectory directory;
  private final SegmentStorage storage;
  private final SegmentBuilder builder;
  private final Supplier<SegmentPolicy> policy;
  private final Thread thread = new Thread(this::run, "ringsql-segments");
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Schema schema = Schema.initial();
  private volatile boolean used;

  /** Whether a compaction is due even with no garbage counted, since the count may miss some. */
  private volatile boolean erases;

  /** Is held during a compaction, so that closing can wait for its end. */
  private final Object compactionLock = new Object();

  /** As of the last tick. Only the thread uses it. */
  private long lastCommit;

  // Guarded by this.
  private final Set<Span> wanted = new LinkedHashSet<>();
  private boolean started;

  SegmentThread(
      SegmentDirectory directory,
      SegmentStorage storage,
      SegmentBuilder builder,
      Supplier<SegmentPolicy> policy) {
    this.directory = directory;
    this.storage = storage;
    this.builder = builder;
    this.policy = policy;
  }

  synchronized void follow(Schema next) {
    if (next.version() > schema.version()) {
      schema = next;
      wanted.removeIf(span -> tableOf(span) == null);
    }
  }

  void noteUse() {
    // Reading first keeps the cores from taking turns at the field's cache line.
    if (!used) {
      used = true;
    }
  }

  synchronized void start() {
    if (!started && closed.getCount() > 0 && policy.get().background()) {
      started = true;
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Has a span get the segments that it lacks, and new ones for those that changed much. */
  synchronized void buildWhenIdle(Span span) {
    if (policy.get().background()) {
      wanted.add(span);
      start();
    }
  }

  /** Has the files rewritten without the segments that have been dropped, however small. */
  synchronized void eraseGarbage() {
    // The thread runs if the store has or had any.
    erases = started;
  }

  void compactIfDue() {
    synchronized (compactionLock) {
      boolean isShort = !storage.hasRoomFor(MIN_SPARE_DISK_BYTES);
      long worthwhile = isShort ? 1 : Math.max(MIN_GARBAGE_BYTES, directory.storedBytes() / 2);
      if (storage.canCompact() && directory.takeGarbage(erases ? 0 : worthwhile)) {
        erases = false;
        storage.compact();
      }
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed.countDown();
    }
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try {
      for (int idleTicks = 0; !closed.await(TICK_MILLIS, TimeUnit.MILLISECONDS); ) {
        idleTicks = wasUsed() ? 0 : Math.min(IDLE_TICKS, idleTicks + 1);
        used = false;
        lastCommit = directory.lastCommit();
        work(idleTicks == IDLE_TICKS);
      }
    } catch (InterruptedException e) {
      LOG.debug("Only reads build segments from now on", e);
    }
  }

  private boolean wasUsed() {
    return used || directory.lastCommit() != lastCommit;
  }

  private void work(boolean idle) {
    try {
      tendDisk();
      for (Span span = idle ? takeWanted() : null; span != null; span = takeWanted()) {
        Span rest = fill(span);
        if (!rest.isEmpty()) {
          buildWhenIdle(rest);
          return;
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.debug("The work on segments stopped, and scans read rows where they lack", e);
    }
  }

  private synchronized @Nullable Span takeWanted() {
    Span first = wanted.stream().findFirst().orElse(null);
    wanted.remove(first);
    return first;
  }

  private void tendDisk() {
    if (!storage.hasRoomFor(MIN_SPARE_DISK_BYTES)) {
      directory.dropAll();
    }
    if (directory.hasSegmentsToRemove()) {
      storage.write(directory::removing).join();
    }
    compactIfDue();
  }

  private @Nullable Table tableOf(Span span) {
    long tableId = Keys.tableId(span.start());
    return schema.storedTables().filter(each -> each.id() == tableId).findAny().orElse(null);
  }

  /** Builds until the store is used again, and returns what is left to do. */
  private Span fill(Span span) {
    Table table = tableOf(span);
    Span rest = span;
    while (!rest.isEmpty() && !wasUsed() && closed.getCount() > 0) {
      Segment there = directory.at(rest.start());
      if (there != null && there.isWorthRebuilding()) {
        directory.drop(there);
        rest = new Span(there.span.start(), rest.end());
      } else if (there != null && !there.isClaim()) {
        rest = rest.from(there.span.end());
      } else if (table == null
          || !Segments.canCover(table)
          || !policy.get().background()
          || !builder.buildAt(table, rest, Instant.now(), policy.get())) {
        return rest.from(rest.end());
      }
    }
    return rest;
  }
}
