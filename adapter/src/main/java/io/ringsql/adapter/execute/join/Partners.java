package io.ringsql.adapter.execute.join;

import io.ringsql.storage.vector.RowBatch;

/**
 * The held rows that each row of one streamed batch may match. One thread goes through them once.
 */
public interface Partners {
  int NONE = -1;

  /**
   * Returns the number of a streamed row's next partner, or {@link #NONE} once there is no more.
   */
  int next(int row);

  /** Returns the held rows that have some numbers. */
  RowBatch rows(int[] numbers);
}
