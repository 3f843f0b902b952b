package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * MIN, MAX, ARG_MIN, ARG_MAX and ANY_VALUE: the result column of the row whose compared column
 * sorts first. Rows with a null there are skipped, and the earliest row wins a tie.
 */
final class Extreme implements MergingAccumulator {
  private final int resultColumn;
  private final int comparedColumn;
  private final Comparator<Object> order;
  private final MemoryAccount memory;
  private @Nullable Object best;
  private @Nullable Object result;

  Extreme(int resultColumn, int comparedColumn, Comparator<Object> order, MemoryAccount memory) {
    this.resultColumn = resultColumn;
    this.comparedColumn = comparedColumn;
    this.order = order;
    this.memory = memory;
  }

  @Override
  public void add(@Nullable Object[] row) {
    offer(row[comparedColumn], row[resultColumn]);
  }

  @Override
  public void merge(MergingAccumulator later) {
    Extreme other = (Extreme) later;
    offer(other.best, other.result);
  }

  private void offer(@Nullable Object compared, @Nullable Object value) {
    if (compared != null && (best == null || order.compare(compared, best) < 0)) {
      memory.replace(best, compared);
      if (resultColumn != comparedColumn) {
        memory.replace(result, value);
      }
      best = compared;
      result = value;
    }
  }

  @Override
  public @Nullable Object result() {
    return result;
  }
}
