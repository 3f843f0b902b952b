package io.ringsql.adapter.execute.buffer;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.runtime.Cancellation;
import org.jspecify.annotations.Nullable;

/** Wraps a cursor, and releases its reserved memory when its rows end or it is closed. */
final class BufferingCursor implements Cursor {
  private final MemoryAccount memory;
  private final Cancellation cancellation;
  private @Nullable Cursor rows;

  BufferingCursor(Cursor rows, MemoryAccount memory, Cancellation cancellation) {
    this.rows = rows;
    this.memory = memory;
    this.cancellation = cancellation;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    if (rows == null) {
      return null;
    }
    cancellation.check();
    @Nullable Object[] row = rows.next();
    if (row == null) {
      close();
    }
    return row;
  }

  @Override
  public void close() {
    Cursor open = rows;
    rows = null;
    memory.releaseAll();
    if (open != null) {
      open.close();
    }
  }
}
