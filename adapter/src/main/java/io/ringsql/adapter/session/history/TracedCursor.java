package io.ringsql.adapter.session.history;

import io.ringsql.adapter.execute.Cursor;
import org.jspecify.annotations.Nullable;

/** Counts the rows that a caller takes, and finishes their statement's trace. */
final class TracedCursor implements Cursor {
  private final Cursor rows;
  private final Trace trace;
  private long taken;

  TracedCursor(Cursor rows, Trace trace) {
    this.rows = rows;
    this.trace = trace;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    @Nullable Object[] row;
    try {
      row = rows.next();
    } catch (RuntimeException | Error e) {
      trace.finish(taken, e);
      throw e;
    }
    if (row == null) {
      trace.finish(taken, null);
    } else {
      taken++;
    }
    return row;
  }

  @Override
  public void close() {
    try {
      rows.close();
    } finally {
      trace.finish(taken, null);
    }
  }
}
