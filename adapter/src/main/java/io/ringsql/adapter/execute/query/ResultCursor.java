package io.ringsql.adapter.execute.query;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.RingSqlException;
import org.jspecify.annotations.Nullable;

/** The outermost cursor of a run. However it ends, all the run's memory goes back to the pool. */
final class ResultCursor implements Cursor {
  private final Execution execution;
  private long remaining;
  private @Nullable Cursor rows;
  private @Nullable Object @Nullable [] first;
  private @Nullable RingSqlException failure;

  ResultCursor(Operator operator, Execution execution, long maxRows) {
    this.execution = execution;
    this.remaining = maxRows;
    try {
      this.rows = operator.rows(execution);
    } catch (RuntimeException | StackOverflowError e) {
      throw fail(e);
    }
    this.first = pull();
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    @Nullable Object[] row = first;
    first = null;
    return row != null ? row : pull();
  }

  private @Nullable Object @Nullable [] pull() {
    if (failure != null) {
      // Fail again, or the caller would take the rows so far for the whole result.
      throw failure;
    }
    if (rows == null) {
      return null;
    }
    try {
      execution.cancellation().check();
      @Nullable Object[] row = rows.next();
      if (row == null || --remaining == 0) {
        close();
      }
      return row;
    } catch (RuntimeException | StackOverflowError e) {
      throw fail(e);
    }
  }

  private RingSqlException fail(Throwable thrown) {
    failure = PlanningThread.explain(thrown);
    close();
    return failure;
  }

  @Override
  public void close() {
    Cursor open = rows;
    rows = null;
    first = null;
    try {
      if (open != null) {
        open.close();
      }
    } finally {
      // Subqueries hold reads and memory for the whole run, which no cursor releases.
      execution.reads().openReads().close();
      execution.memory().release(execution.memory().used());
    }
  }
}
