package io.ringsql.storage.local.segment;

import io.ringsql.storage.vector.EncodedColumn;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The heap that segments take: a cache of their columns, and bounds on their headers, and on their
 * changes and overlays. Thread-safe.
 */
final class SegmentMemory {
  /** The heap is the process's, so all its stores share this. */
  static final SegmentMemory SHARED = new SegmentMemory(Runtime.getRuntime().maxMemory());

  /** So much of the heap is left out of the cache's share, as a small one has none to spare. */
  private static final long BASE_HEAP_BYTES = 128 << 20;

  /** Building one segment takes about an eighth of this. */
  private static final long HEAP_FOR_BUILD = 96 << 20;

  /**
   * A full cache takes in one column of so many. A scan that does not fit then keeps a part cached,
   * and does not push out each column before its next use.
   */
  private static final int MISSES_FOR_ADMISSION = 16;

  private static final int ENTRY_BYTES = 256;

  private record Key(Object segment, int slot) {}

  private record Entry(EncodedColumn column, long bytes) {}

  private final long heap;
  private final long maxCached;
  private final AtomicLong headerBytes = new AtomicLong();
  private final AtomicLong changeBytes = new AtomicLong();

  // Guarded by this.
  private final Map<Key, Entry> cache = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private long cached;
  private long refused;

  private SegmentMemory(long heap) {
    this.heap = heap;
    this.maxCached = (heap - BASE_HEAP_BYTES) / 8;
  }

  /** Returns how many segments one store may be building or storing at a time. */
  int maxBuilds() {
    return (int)
        Math.max(
            1, Math.min(heap / HEAP_FOR_BUILD, 2L * Runtime.getRuntime().availableProcessors()));
  }

  /** Counts bytes, or takes them back if they are negative. */
  void holdHeader(long bytes) {
    headerBytes.addAndGet(bytes);
  }

  void holdChanges(long bytes) {
    changeBytes.addAndGet(bytes);
  }

  boolean hasTooManyHeaders() {
    return headerBytes.get() > heap / 32;
  }

  boolean hasTooManyChanges() {
    return changeBytes.get() > heap / 16;
  }

  synchronized @Nullable EncodedColumn get(Segment segment, int slot) {
    Entry entry = cache.get(new Key(segment.cacheKey, slot));
    return entry == null ? null : entry.column;
  }

  synchronized void offer(Segment segment, int slot, EncodedColumn column, int length) {
    long bytes = ENTRY_BYTES + length + column.decodedBytes();
    if (segment.dropped || (cached + bytes > maxCached && ++refused % MISSES_FOR_ADMISSION != 0)) {
      return;
    }
    forget(cache.put(new Key(segment.cacheKey, slot), new Entry(column, bytes)));
    cached += bytes;
    for (Iterator<Entry> oldest = cache.values().iterator();
        cached > maxCached && oldest.hasNext(); ) {
      forget(oldest.next());
      oldest.remove();
    }
  }

  synchronized void evict(Segment segment) {
    for (int slot = 0; slot < segment.header().summaries().length; slot++) {
      forget(cache.remove(new Key(segment.cacheKey, slot)));
    }
  }

  private void forget(@Nullable Entry entry) {
    cached -= entry == null ? 0 : entry.bytes;
  }
}
