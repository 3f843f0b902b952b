package io.ringsql.adapter.execute.aggregate;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Numbers;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** SUM or AVG of integers or decimals. Only the final result can overflow. */
final class ExactSum implements MergingAccumulator {
  private final AggregateFunction kind;
  private final int column;

  /** If the rows hold partial sums, the column with each sum's count of values. Otherwise -1. */
  private final int countColumn;

  private final Class<?> resultClass;
  private final MemoryAccount memory;
  private long count;

  // The sum is whole + rest. Decimals go to rest, and so does whole when it would overflow.
  private long whole;
  private @Nullable BigDecimal rest;

  ExactSum(AggregateFunction kind, int[] arguments, Class<?> resultClass, MemoryAccount memory) {
    this.kind = kind;
    this.column = arguments[0];
    this.countColumn = arguments.length > 1 ? arguments[1] : -1;
    this.resultClass = resultClass;
    this.memory = memory;
  }

  @Override
  public void add(@Nullable Object[] row) {
    if (row[column] instanceof Number value) {
      add(value, countColumn < 0 ? 1 : (Long) requireNonNull(row[countColumn]));
    }
  }

  /** Adds the sum of so many values. */
  void add(Number value, long values) {
    count += values;
    if (value instanceof BigDecimal decimal) {
      addDecimal(decimal);
    } else {
      addWhole(value.longValue());
    }
  }

  @Override
  public void merge(MergingAccumulator later) {
    ExactSum other = (ExactSum) later;
    count += other.count;
    addWhole(other.whole);
    if (other.rest != null) {
      addDecimal(other.rest);
    }
  }

  private void addWhole(long value) {
    long sum = whole + value;
    boolean overflows = ((whole ^ sum) & (value ^ sum)) < 0;
    if (overflows) {
      addDecimal(BigDecimal.valueOf(whole));
    }
    whole = overflows ? value : sum;
  }

  private void addDecimal(BigDecimal value) {
    BigDecimal sum = rest == null ? value : rest.add(value);
    memory.replace(rest, sum);
    rest = sum;
  }

  @Override
  public @Nullable Object result() {
    return resultWith(BigDecimal.ZERO, 0);
  }

  /** Returns what the result would be with the sum of some more values. */
  @Nullable Object resultWith(BigDecimal more, long values) {
    if (count + values == 0 && kind != AggregateFunction.SUM0) {
      return null;
    }
    BigDecimal sum = (rest == null ? more : rest.add(more)).add(BigDecimal.valueOf(whole));
    return Conversions.toNumber(
        kind == AggregateFunction.AVG
            ? Numbers.divide(sum, BigDecimal.valueOf(count + values))
            : Numbers.bounded(sum),
        resultClass);
  }
}
