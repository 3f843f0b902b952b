package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.MemoryAccount;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** PERCENTILE_CONT, which interpolates between two values, or PERCENTILE_DISC, which picks one. */
final class Percentile implements Accumulator {
  private final List<Object> values = new ArrayList<>(1);
  private final Definition definition;
  private final MemoryAccount memory;
  private final Cancellation cancellation;
  private @Nullable Number fraction;

  record Definition(
      Function<@Nullable Object[], @Nullable Number> fraction,
      int valueColumn,
      Comparator<Object> order,
      boolean interpolates,
      Class<?> resultClass) {}

  Percentile(Definition definition, MemoryAccount memory, Cancellation cancellation) {
    this.definition = definition;
    this.memory = memory;
    this.cancellation = cancellation;
  }

  @Override
  public void add(@Nullable Object[] row) {
    fraction = definition.fraction().apply(row);
    Object value = row[definition.valueColumn()];
    if (value != null) {
      memory.reserveValue(value);
      values.add(value);
    }
  }

  @Override
  public @Nullable Object result() {
    if (fraction == null || values.isEmpty()) {
      return null;
    }
    BigDecimal share = Numbers.toDecimal(fraction);
    if (share.signum() < 0 || share.compareTo(BigDecimal.ONE) > 0) {
      throw SqlState.INVALID_ARGUMENT.error("A percentile must be from 0 to 1, not %s", fraction);
    }
    values.sort(
        (left, right) -> {
          cancellation.check();
          return definition.order().compare(left, right);
        });
    Object result = definition.interpolates() ? interpolate(share) : pick(share);
    return result instanceof Number
        ? Conversions.toNumber(result, definition.resultClass())
        : result;
  }

  private Object pick(BigDecimal share) {
    BigDecimal covered = share.multiply(BigDecimal.valueOf(values.size()));
    return values.get(Math.max(0, covered.setScale(0, RoundingMode.CEILING).intValue() - 1));
  }

  private Object interpolate(BigDecimal share) {
    BigDecimal position = share.multiply(BigDecimal.valueOf(values.size() - 1L));
    int below = position.intValue();
    BigDecimal weight = position.subtract(BigDecimal.valueOf(below)).stripTrailingZeros();
    if (weight.signum() == 0) {
      return values.get(below);
    } else if (values.get(below) instanceof Interval low) {
      Interval gap = ((Interval) values.get(below + 1)).plus(low.negated());
      return low.plus(gap.multipliedBy(weight.doubleValue()));
    }
    Number low = (Number) values.get(below);
    Number high = (Number) values.get(below + 1);
    if (!Numbers.isFinite(low) || !Numbers.isFinite(high)) {
      return low.doubleValue() + high.doubleValue();
    }
    BigDecimal start = Numbers.toDecimal(low);
    return Numbers.fitScale(start.add(Numbers.toDecimal(high).subtract(start).multiply(weight)));
  }
}
