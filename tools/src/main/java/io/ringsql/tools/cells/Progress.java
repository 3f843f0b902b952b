package io.ringsql.tools.cells;

import io.ringsql.storage.error.SqlState;
import java.util.concurrent.atomic.LongAdder;

/** The rows that the tasks of one {@link ParallelPass} have handled. Thread-safe. */
public final class Progress {
  private final LongAdder rows = new LongAdder();

  /** Counts more rows. It is also where a task stops once another has failed. */
  public void add(long more) {
    if (Thread.currentThread().isInterrupted()) {
      throw SqlState.CANCELLED.error("The work was cancelled");
    }
    rows.add(more);
  }

  long rows() {
    return rows.sum();
  }
}
