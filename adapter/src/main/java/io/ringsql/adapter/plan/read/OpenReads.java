package io.ringsql.adapter.plan.read;

import io.ringsql.adapter.type.runtime.MemoryPool;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The reads that one execution has open. Closing it gives back the memory of any that are left. */
public final class OpenReads implements AutoCloseable {
  private final MemoryPool pool;
  private final List<Read> cursors = new ArrayList<>(1);

  /** A read that holds pages until it is closed. */
  public interface Read {
    void close();
  }

  /** Pages count against {@code pool}, and not against the query's own limit. */
  public OpenReads(MemoryPool pool) {
    this.pool = pool;
  }

  public MemoryPool pool() {
    return pool;
  }

  public synchronized void add(Read cursor) {
    cursors.add(cursor);
  }

  /** Returns the execution's one object of a class, which is closed with the reads. */
  public synchronized <T extends Read> T shared(Class<T> type, Supplier<T> initial) {
    for (Read open : cursors) {
      if (type.isInstance(open)) {
        return type.cast(open);
      }
    }
    T made = initial.get();
    cursors.add(made);
    return made;
  }

  public synchronized void remove(Read cursor) {
    cursors.remove(cursor);
  }

  @Override
  public void close() {
    open().forEach(Read::close);
  }

  private synchronized List<Read> open() {
    return List.copyOf(cursors);
  }
}
