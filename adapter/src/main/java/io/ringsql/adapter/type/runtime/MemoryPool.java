package io.ringsql.adapter.type.runtime;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bytes of heap that queries may hold. A query's pool draws on the process's, and on a server does
 * so through its client's.
 */
public final class MemoryPool {
  public static final MemoryPool PROCESS =
      new MemoryPool(
          null, Runtime.getRuntime().maxMemory() / 2, "half the heap, which all queries share");

  private final @Nullable MemoryPool parent;
  private final long capacity;
  private final String limitName;
  private final AtomicLong used = new AtomicLong();

  private MemoryPool(@Nullable MemoryPool parent, long capacity, String limitName) {
    this.parent = parent;
    this.capacity = capacity;
    this.limitName = limitName;
  }

  public MemoryPool forQuery(long maxQueryMemory) {
    return part(maxQueryMemory, "maxQueryMemory");
  }

  /** Returns a pool that draws on this one, up to a limit that errors call {@code limitName}. */
  public MemoryPool part(long limit, String limitName) {
    return new MemoryPool(this, limit, limitName);
  }

  public void reserve(long bytes) {
    try {
      if (used.addAndGet(bytes) > capacity) {
        throw SqlState.OUT_OF_MEMORY.error(
            "The query needs more than %,d bytes of memory (%s). Narrow it, add a LIMIT, or close other results",
            capacity, limitName);
      }
      if (parent != null) {
        parent.reserve(bytes);
      }
    } catch (RingSqlException e) {
      used.addAndGet(-bytes);
      throw e;
    }
  }

  public void release(long bytes) {
    used.addAndGet(-bytes);
    if (parent != null) {
      parent.release(bytes);
    }
  }

  /** Says whether a quarter would stay free, for work that cannot do without. */
  public boolean canSpare(long bytes) {
    return used.get() + bytes <= capacity - capacity / 4
        && (parent == null || parent.canSpare(bytes));
  }

  public long used() {
    return used.get();
  }

  /** Returns the most that could ever be reserved. */
  public long capacity() {
    return parent == null ? capacity : Math.min(capacity, parent.capacity());
  }
}
