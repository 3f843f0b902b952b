package io.ringsql.adapter.type.function;

import io.ringsql.adapter.type.value.Interval;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.UnsupportedTemporalTypeException;
import java.util.Map;

/** Shows an interval to a formatter, as if its parts were those of a timestamp. */
record IntervalParts(Interval interval) implements TemporalAccessor {
  private static final Map<TemporalField, DatetimeField> FIELDS =
      Map.of(
          ChronoField.YEAR, DatetimeField.YEAR,
          ChronoField.MONTH_OF_YEAR, DatetimeField.MONTH,
          ChronoField.DAY_OF_MONTH, DatetimeField.DAY,
          ChronoField.HOUR_OF_DAY, DatetimeField.HOUR,
          ChronoField.MINUTE_OF_HOUR, DatetimeField.MINUTE,
          ChronoField.SECOND_OF_MINUTE, DatetimeField.SECOND,
          ChronoField.NANO_OF_SECOND, DatetimeField.NANOSECOND);

  @Override
  public boolean isSupported(TemporalField field) {
    return FIELDS.containsKey(field);
  }

  @Override
  public long getLong(TemporalField field) {
    DatetimeField part = FIELDS.get(field);
    if (part == null) {
      throw new UnsupportedTemporalTypeException("An interval has no " + field);
    }
    long value = part.of(interval).longValue();
    return part == DatetimeField.NANOSECOND ? value % 1_000_000_000 : value;
  }
}
