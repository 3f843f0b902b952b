package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.execute.MemoryPool;
import java.util.ArrayList;
import java.util.List;

/** The reads that one execution has open. Closing it gives back the memory of any that are left. */
public final class OpenReads implements AutoCloseable {
  private final MemoryPool pool;
  private final List<PageCursor> cursors = new ArrayList<>(1);

  /** Pages count against {@code pool}, and not against the query's own limit. */
  public OpenReads(MemoryPool pool) {
    this.pool = pool;
  }

  MemoryPool pool() {
    return pool;
  }

  void add(PageCursor cursor) {
    cursors.add(cursor);
  }

  void remove(PageCursor cursor) {
    cursors.remove(cursor);
  }

  @Override
  public void close() {
    List.copyOf(cursors).forEach(PageCursor::close);
  }
}
