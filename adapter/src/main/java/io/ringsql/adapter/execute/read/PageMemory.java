package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.ReadMemory;

/** The heap that one read holds, in the page being used and in those fetched ahead. Thread-safe. */
final class PageMemory implements ReadMemory, AutoCloseable {
  /** Reservations are rounded down to this unit, so a tiny read succeeds even in a full pool. */
  private static final long UNIT = 4096;

  private final MemoryPool pool;

  private long held;
  private long drawn;
  private boolean closed;

  PageMemory(MemoryPool pool) {
    this.pool = pool;
  }

  @Override
  public long sizeOf(Page page) {
    return HeapSize.ofBatch(page.batch());
  }

  @Override
  public synchronized void reserve(long bytes) {
    if (closed) {
      return;
    }
    long needed = (held + bytes) / UNIT * UNIT;
    if (needed > drawn) {
      pool.reserve(needed - drawn);
    } else if (needed < drawn) {
      pool.release(drawn - needed);
    }
    drawn = needed;
    held += bytes;
  }

  @Override
  public void release(long bytes) {
    reserve(-bytes);
  }

  @Override
  public boolean canSpare(long bytes) {
    return pool.canSpare(bytes);
  }

  @Override
  public synchronized void close() {
    release(held);
    closed = true;
  }
}
