package io.ringsql.adapter.window;

import io.ringsql.adapter.value.Conversions;
import io.ringsql.adapter.value.Datetimes;
import io.ringsql.adapter.value.Interval;
import io.ringsql.adapter.value.Numbers;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.function.ToIntFunction;
import org.apache.calcite.rel.RelFieldCollation;
import org.jspecify.annotations.Nullable;

/**
 * One end of a RANGE frame, at a distance in value from the current row. Exact numbers and times
 * are measured as decimals, so that no offset overflows and no time wraps at midnight.
 */
record RangeBound(RelFieldCollation key, int offsetColumn, boolean preceding, boolean isEnd)
    implements Frame.Bound {
  private static final int NANOSECOND_DIGITS = 9;

  @Override
  public int from(Partition partition, int position) {
    @Nullable Object[] row = partition.row(position);
    Object offset = Frame.checkOffset(row[offsetColumn]);
    Object value = row[key.getFieldIndex()];
    if (value == null) {
      return isEnd ? partition.peersEnd(position) : partition.peersStart(position);
    }
    boolean descending = key.getDirection().isDescending();
    ToIntFunction<Object> toEdge = comparisonWithEdge(value, offset, preceding == descending);
    int nullSide = key.nullDirection == RelFieldCollation.NullDirection.FIRST ? -1 : 1;
    int low = 0;
    int high = partition.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      Object other = partition.row(middle)[key.getFieldIndex()];
      int side = other == null ? nullSide : (descending ? -1 : 1) * toEdge.applyAsInt(other);
      if (side < 0 || (side == 0 && isEnd)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns a function that compares a value with {@code value} plus or minus {@code offset}. */
  private static ToIntFunction<Object> comparisonWithEdge(
      Object value, Object offset, boolean adds) {
    if (value instanceof Double || value instanceof Float) {
      double distance = ((Number) offset).doubleValue();
      double edge = ((Number) value).doubleValue() + (adds ? distance : -distance);
      return other -> ScalarType.DOUBLE.compare(other, edge);
    }
    BigDecimal edge;
    if (offset instanceof Period months) {
      LocalDateTime time = Datetimes.inUtc((Instant) Conversions.convert(value, Instant.class));
      edge = measure((adds ? time.plus(months) : time.minus(months)).toInstant(ZoneOffset.UTC));
    } else {
      edge = adds ? measure(value).add(measure(offset)) : measure(value).subtract(measure(offset));
    }
    return other -> measure(other).compareTo(edge);
  }

  /** Returns a number as it is, and a time or a duration in seconds. */
  private static BigDecimal measure(Object value) {
    if (value instanceof Number number) {
      return Numbers.toDecimal(number);
    } else if (value instanceof Duration duration) {
      return Interval.seconds(duration);
    } else if (value instanceof LocalTime time) {
      return BigDecimal.valueOf(time.toNanoOfDay(), NANOSECOND_DIGITS);
    } else if (value instanceof LocalDate date) {
      return BigDecimal.valueOf(date.toEpochSecond(LocalTime.MIDNIGHT, ZoneOffset.UTC));
    }
    Instant instant = (Instant) Conversions.convert(value, Instant.class);
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.get(ChronoField.MILLI_OF_SECOND), 3));
  }
}
