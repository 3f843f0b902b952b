package io.ringsql.adapter.execute.memory;

import io.ringsql.adapter.type.runtime.MemoryPool;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one holder of rows has taken from its query's pool. It draws in chunks, so that
 * the shared counters are not touched for each row. One thread at a time uses it.
 */
public final class MemoryAccount implements AutoCloseable {
  private static final long MIN_CHUNK = 512;
  private static final long MAX_CHUNK = 256 << 10;

  private final MemoryPool pool;
  private long drawn;
  private long used;

  public MemoryAccount(MemoryPool pool) {
    this.pool = pool;
  }

  /** Counts {@code bytes}, or fails with SQLState 53200 and counts nothing. */
  public void reserve(long bytes) {
    long missing = used + bytes - drawn;
    if (missing > 0) {
      long chunk = missing + Math.min(MAX_CHUNK, Math.max(MIN_CHUNK, drawn / 16));
      pool.reserve(chunk);
      drawn += chunk;
    }
    used += bytes;
  }

  /** Counts a row that is kept in a list. */
  public void reserveRow(@Nullable Object[] row) {
    reserve(HeapSize.LIST_SLOT + HeapSize.ofRow(row));
  }

  /** Counts a value that is kept in a list. */
  public void reserveValue(@Nullable Object value) {
    reserve(HeapSize.LIST_SLOT + HeapSize.of(value));
  }

  /** Counts an entry of a hash map or set, with its key. */
  public void reserveEntry(@Nullable Object key) {
    reserve(HeapSize.MAP_ENTRY + HeapSize.of(key));
  }

  /** Counts {@code value} in place of {@code previous}. */
  public void replace(@Nullable Object previous, @Nullable Object value) {
    reserve(HeapSize.of(value) - HeapSize.of(previous));
  }

  public long used() {
    return used;
  }

  /** Gives everything back to the pool. The account can then be used again. */
  public void releaseAll() {
    if (drawn > 0) {
      pool.release(drawn);
    }
    drawn = 0;
    used = 0;
  }

  @Override
  public void close() {
    releaseAll();
  }
}
