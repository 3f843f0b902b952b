package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** The variance or standard deviation of integers or decimals, from sums that are exact. */
final class ExactVariance implements MergingAccumulator {
  private final AggregateFunction kind;
  private final int column;
  private final Class<?> resultClass;
  private final MemoryAccount memory;
  private long count;
  private BigDecimal sum = BigDecimal.ZERO;
  private BigDecimal squares = BigDecimal.ZERO;

  ExactVariance(AggregateFunction kind, int column, Class<?> resultClass, MemoryAccount memory) {
    this.kind = kind;
    this.column = column;
    this.resultClass = resultClass;
    this.memory = memory;
    memory.reserve(HeapSize.of(sum) + HeapSize.of(squares));
  }

  @Override
  public void add(@Nullable Object[] row) {
    if (row[column] instanceof Number number) {
      BigDecimal value = Numbers.toDecimal(number);
      add(1, value, value.multiply(value));
    }
  }

  @Override
  public void merge(MergingAccumulator later) {
    ExactVariance other = (ExactVariance) later;
    add(other.count, other.sum, other.squares);
  }

  private void add(long moreRows, BigDecimal moreSum, BigDecimal moreSquares) {
    long before = HeapSize.of(sum) + HeapSize.of(squares);
    count += moreRows;
    sum = sum.add(moreSum);
    squares = squares.add(moreSquares);
    memory.reserve(HeapSize.of(sum) + HeapSize.of(squares) - before);
  }

  @Override
  public @Nullable Object result() {
    long degrees =
        kind == AggregateFunction.VAR_SAMP || kind == AggregateFunction.STDDEV_SAMP
            ? count - 1
            : count;
    if (degrees <= 0) {
      return null;
    }
    BigDecimal rows = BigDecimal.valueOf(count);
    BigDecimal numerator = squares.multiply(rows).subtract(sum.multiply(sum));
    BigDecimal denominator = rows.multiply(BigDecimal.valueOf(degrees));
    boolean isDeviation =
        kind == AggregateFunction.STDDEV_POP || kind == AggregateFunction.STDDEV_SAMP;
    return Conversions.toNumber(
        isDeviation
            ? rootOfQuotient(numerator, denominator)
            : Numbers.divide(numerator, denominator),
        resultClass);
  }

  /** The quotient gets twice the digits, so that its rounding does not show in the root. */
  private static BigDecimal rootOfQuotient(BigDecimal numerator, BigDecimal denominator) {
    return Numbers.fitScale(
        numerator
            .divide(denominator, new MathContext(2 * Numbers.QUOTIENT_DIGITS))
            .sqrt(new MathContext(Numbers.QUOTIENT_DIGITS)));
  }
}
