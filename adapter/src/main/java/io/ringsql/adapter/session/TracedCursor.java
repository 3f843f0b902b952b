package io.ringsql.adapter.session;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.session.history.Trace;
import org.jspecify.annotations.Nullable;

/** Counts the rows that a caller takes, and finishes their statement's trace. */
final class TracedCursor implements Cursor {
  private final Cursor rows;
  private final Trace trace;
  private long taken;

  private TracedCursor(Cursor rows, Trace trace) {
    this.rows = rows;
    this.trace = trace;
  }

  /** Finishes a trace with a count at once, and with rows when they end, fail or are closed. */
  static Result finishing(Trace trace, Result result) {
    if (result instanceof Result.Rows rows) {
      return rows.withCursor(new TracedCursor(rows.cursor(), trace));
    }
    trace.finish(((Result.Count) result).count(), null);
    return result;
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
