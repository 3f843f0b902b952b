package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.function.ToIntFunction;

/**
 * One end of a RANGE frame, where the sort key differs from the current row's by an offset. Exact
 * numbers and times of day are measured as decimals, so that no offset overflows and no time wraps
 * at midnight.
 */
record RangeBound(SortKey key, int offsetColumn, boolean preceding, boolean isEnd)
    implements WindowFrame.Bound {
  private static final int NANOSECOND_DIGITS = 9;

  @Override
  public long from(Partition partition, long previous, ZoneId zone) {
    Object offset = WindowFrame.checkOffset(partition.value(offsetColumn));
    Object value = partition.value(key.column());
    if (value == null) {
      return isEnd ? partition.peersEnd() : partition.peersStart();
    }
    boolean descending = key.descending();
    ToIntFunction<Object> toEdge = comparisonWithEdge(value, offset, preceding == descending, zone);
    int nullSide = key.nullsFirst() ? -1 : 1;
    return partition.search(
        previous,
        position -> {
          Object other = partition.value(position, key.column());
          int side = other == null ? nullSide : (descending ? -1 : 1) * toEdge.applyAsInt(other);
          return side > 0 || (side == 0 && !isEnd);
        });
  }

  /** A month before a later time can be earlier, and so can a day where the clocks change. */
  @Override
  public boolean neverRetreats(Partition partition, ZoneId zone) {
    Object offset = partition.value(offsetColumn);
    if (offset instanceof Interval interval) {
      return interval.months() == 0 && (interval.days() == 0 || zone.getRules().isFixedOffset());
    }
    return offset instanceof Number number && Double.isFinite(number.doubleValue());
  }

  /** Returns a function that compares a value with {@code value} plus or minus {@code offset}. */
  private static ToIntFunction<Object> comparisonWithEdge(
      Object value, Object offset, boolean adds, ZoneId zone) {
    if (value instanceof Double || value instanceof Float) {
      double distance = ((Number) offset).doubleValue();
      double edge = ((Number) value).doubleValue() + (adds ? distance : -distance);
      return other -> ScalarType.DOUBLE.compare(other, edge);
    }

    if (offset instanceof Interval interval
        && !(value instanceof LocalTime || value instanceof Interval)) {
      ZonedDateTime edge = (adds ? interval : interval.negated()).after(zoned(value, zone));
      return other -> zoned(other, zone).toInstant().compareTo(edge.toInstant());
    }
    // A time of day ignores an offset's days and months.
    BigDecimal distance =
        value instanceof LocalTime ? Interval.seconds(((Interval) offset).time()) : measure(offset);
    BigDecimal edge = adds ? measure(value).add(distance) : measure(value).subtract(distance);
    return other -> measure(other).compareTo(edge);
  }

  /** A date or a zoneless timestamp computes as in UTC, whose clocks never change. */
  private static ZonedDateTime zoned(Object value, ZoneId session) {
    ZoneId zone = value instanceof Instant ? session : ZoneOffset.UTC;
    return value instanceof LocalDateTime zoneless
        ? zoneless.atZone(zone)
        : ((Instant) Conversions.convert(value, Instant.class, zone)).atZone(zone);
  }

  /** Returns a number as it is, and a time or an interval in seconds. */
  private static BigDecimal measure(Object value) {
    if (value instanceof Interval interval) {
      return Interval.seconds(interval.length());
    }
    return value instanceof LocalTime time
        ? BigDecimal.valueOf(time.toNanoOfDay(), NANOSECOND_DIGITS)
        : Numbers.toDecimal((Number) value);
  }
}
