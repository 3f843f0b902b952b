package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.storage.error.SqlState;
import org.jspecify.annotations.Nullable;

/**
 * SUM or AVG of floats. It carries each addition's rounding error along, as Neumaier's sum does.
 */
final class FloatSum implements MergingAccumulator {
  private final AggregateFunction kind;
  private final int column;
  private final Class<?> resultClass;
  private long count;
  private double sum;
  private double error;

  /** The sum of infinite and NaN inputs, kept apart so that they do not look like an overflow. */
  private double nonFinite;

  FloatSum(AggregateFunction kind, int column, Class<?> resultClass) {
    this.kind = kind;
    this.column = column;
    this.resultClass = resultClass;
  }

  @Override
  public void add(@Nullable Object[] row) {
    if (row[column] instanceof Number number) {
      add(number.doubleValue());
    }
  }

  void add(double value) {
    count++;
    if (Double.isFinite(value)) {
      addFinite(value);
    } else {
      nonFinite += value;
    }
  }

  @Override
  public void merge(MergingAccumulator later) {
    FloatSum other = (FloatSum) later;
    count += other.count;
    nonFinite += other.nonFinite;
    error += other.error;
    addFinite(other.sum);
  }

  private void addFinite(double value) {
    double next = sum + value;
    error += Math.abs(sum) >= Math.abs(value) ? (sum - next) + value : (value - next) + sum;
    sum = next;
  }

  @Override
  public @Nullable Object result() {
    if (count == 0 && kind != AggregateFunction.SUM0) {
      return null;
    }
    if (!Double.isFinite(nonFinite)) {
      return Conversions.toNumber(nonFinite, resultClass);
    }
    double total = sum + error;
    if (!Double.isFinite(total)) {
      throw SqlState.NUMBER_OUT_OF_RANGE.error("The sum is out of range for DOUBLE");
    }
    return Conversions.toNumber(kind == AggregateFunction.AVG ? total / count : total, resultClass);
  }
}
