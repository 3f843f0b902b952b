package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.storage.error.SqlState;
import org.jspecify.annotations.Nullable;

/** SUM or AVG of intervals. */
final class IntervalSum implements MergingAccumulator {
  private final AggregateFunction kind;
  private final int column;
  private long count;
  private Interval sum = Interval.ZERO;

  IntervalSum(AggregateFunction kind, int column) {
    this.kind = kind;
    this.column = column;
  }

  @Override
  public void add(@Nullable Object[] row) {
    if (row[column] instanceof Interval interval) {
      add(interval, 1);
    }
  }

  private void add(Interval interval, long rows) {
    try {
      sum = sum.plus(interval);
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(e, "The sum is out of range for INTERVAL");
    }
    count += rows;
  }

  @Override
  public void merge(MergingAccumulator later) {
    IntervalSum other = (IntervalSum) later;
    add(other.sum, other.count);
  }

  @Override
  public @Nullable Object result() {
    if (count == 0 && kind != AggregateFunction.SUM0) {
      return null;
    }
    return kind == AggregateFunction.AVG ? sum.dividedBy((double) count) : sum;
  }
}
