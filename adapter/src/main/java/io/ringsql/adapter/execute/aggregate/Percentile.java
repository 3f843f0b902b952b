package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** PERCENTILE_CONT, which interpolates between two values, or PERCENTILE_DISC, which picks one. */
final class Percentile implements Accumulator {
  private final List<Object> values = new ArrayList<>(1);
  private final Definition definition;
  private final MemoryAccount memory;
  private final Cancellation cancellation;
  private @Nullable Number fraction;

  /** One call. MEDIAN has -1 for its {@code fractionColumn}. */
  record Definition(int fractionColumn, SortKey key, boolean interpolates, Class<?> resultClass) {
    private static final Double HALF = 0.5;

    /** Returns null for a call of another function. */
    static @Nullable Definition of(AggregateSpec call) {
      AggregateFunction function = call.function();
      return switch (function) {
        case MEDIAN, PERCENTILE_CONT, PERCENTILE_DISC ->
            new Definition(
                function == AggregateFunction.MEDIAN ? -1 : call.arguments().get(0),
                SortingAggregator.orderOf(call).get(0),
                function != AggregateFunction.PERCENTILE_DISC,
                call.resultDomain().javaClass());
        default -> null;
      };
    }

    @Nullable Number fraction(IntFunction<@Nullable Object> row) {
      return fractionColumn < 0 ? HALF : (Number) row.apply(fractionColumn);
    }

    /** Returns the result for so many values. It asks for one or two of them, in their order. */
    @Nullable Object result(@Nullable Number fraction, long count, LongFunction<Object> sorted) {
      if (fraction == null || count == 0) {
        return null;
      }
      BigDecimal share = Numbers.toDecimal(fraction);
      if (share.signum() < 0 || share.compareTo(BigDecimal.ONE) > 0) {
        throw SqlState.INVALID_ARGUMENT.error("A percentile must be from 0 to 1, not %s", fraction);
      }
      Object result = interpolates ? interpolate(share, count, sorted) : pick(share, count, sorted);
      return result instanceof Number ? Conversions.toNumber(result, resultClass) : result;
    }
  }

  Percentile(Definition definition, MemoryAccount memory, Cancellation cancellation) {
    this.definition = definition;
    this.memory = memory;
    this.cancellation = cancellation;
  }

  @Override
  public void add(@Nullable Object[] row) {
    fraction = definition.fraction(column -> row[column]);
    Object value = row[definition.key().column()];
    if (value != null) {
      memory.reserveValue(value);
      values.add(value);
    }
  }

  @Override
  public @Nullable Object result() {
    SortKey key = definition.key();
    Comparator<Object> order = key.descending() ? key.order().reversed() : key.order();
    values.sort(
        (left, right) -> {
          cancellation.check();
          return order.compare(left, right);
        });
    return definition.result(fraction, values.size(), index -> values.get((int) index));
  }

  private static Object pick(BigDecimal share, long count, LongFunction<Object> sorted) {
    BigDecimal covered = share.multiply(BigDecimal.valueOf(count));
    return sorted.apply(Math.max(0, covered.setScale(0, RoundingMode.CEILING).longValue() - 1));
  }

  private static Object interpolate(BigDecimal share, long count, LongFunction<Object> sorted) {
    BigDecimal position = share.multiply(BigDecimal.valueOf(count - 1));
    long below = position.longValue();
    BigDecimal weight = position.subtract(BigDecimal.valueOf(below)).stripTrailingZeros();
    Object lower = sorted.apply(below);
    if (weight.signum() == 0) {
      return lower;
    } else if (lower instanceof Interval low) {
      Interval gap = ((Interval) sorted.apply(below + 1)).plus(low.negated());
      return low.plus(gap.multipliedBy(weight.doubleValue()));
    }
    Number low = (Number) lower;
    Number high = (Number) sorted.apply(below + 1);
    if (!Numbers.isFinite(low) || !Numbers.isFinite(high)) {
      return low.doubleValue() + high.doubleValue();
    }
    BigDecimal start = Numbers.toDecimal(low);
    BigDecimal exact = start.add(Numbers.toDecimal(high).subtract(start).multiply(weight));
    // A cast would refuse a result that rounds to zero.
    return low instanceof Double ? (Object) exact.doubleValue() : Numbers.fitScale(exact);
  }
}
