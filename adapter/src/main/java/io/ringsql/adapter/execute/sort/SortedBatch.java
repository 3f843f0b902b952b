package io.ringsql.adapter.execute.sort;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Hands out the first rows of one large batch in order, a few at a time. */
final class SortedBatch implements BatchCursor {
  private RowBatch rows;
  private int[] positions;
  private int next;
  private final Cancellation cancellation;

  SortedBatch(RowBatch rows, BatchOrder order, long limit, Cancellation cancellation) {
    this.rows = rows;
    this.cancellation = cancellation;
    this.positions =
        Positions.first(order.sort(rows, cancellation), (int) Math.min(limit, rows.size()));
  }

  /** Returns all the rows at once. */
  RowBatch whole() {
    return rows.select(positions);
  }

  @Override
  public @Nullable RowBatch next(int wanted) {
    if (next == positions.length) {
      return null;
    }
    cancellation.check();
    int from = next;
    next = Math.min(positions.length, from + BATCH_ROWS);
    return rows.select(Arrays.copyOfRange(positions, from, next));
  }

  @Override
  public void close() {
    rows = RowBatch.EMPTY;
    positions = new int[0];
    next = 0;
  }
}
