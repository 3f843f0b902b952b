package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.CALENDAR;
import static io.ringsql.adapter.type.function.Type.INT;
import static io.ringsql.adapter.type.function.Type.INTERVAL;
import static io.ringsql.adapter.type.function.Type.TEXT;
import static io.ringsql.adapter.type.function.Type.TIME;
import static io.ringsql.adapter.type.function.Type.TIMESTAMPS;
import static io.ringsql.adapter.type.function.Type.TIMESTAMPTZ;

import com.google.common.math.LongMath;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.Zones;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.function.BiFunction;

/** Puts dates and times in buckets, and rounds their seconds. A unit is passed as text. */
final class DatetimeRounding {
  private static final Instant YEAR_2000 = Instant.parse("2000-01-01T00:00:00Z");

  private DatetimeRounding() {}

  static void define(LibraryBuilder library) {
    defineRounding(library, "FLOOR", DatetimeField::floor);
    defineRounding(library, "CEIL CEILING", DatetimeField::ceiling);
    for (Type<ZonedDateTime> type : TIMESTAMPS) {
      library.add(
          "DATE_TRUNC", TEXT, type, type, (unit, value) -> DatetimeField.named(unit).floor(value));
      library.add("DATE_BIN", INTERVAL, type, type, type, DatetimeRounding::bin);
      library.add("FIT_TIME", type, INT, type, DatetimeRounding::round);
    }
    library.add(
        "DATE_TRUNC",
        TEXT,
        TIMESTAMPTZ,
        TEXT,
        TIMESTAMPTZ,
        (unit, value, zone) ->
            DatetimeField.named(unit).floor(value.withZoneSameInstant(Zones.inExpression(zone))));
    library.add(
        "DATE_TRUNC",
        TEXT,
        INTERVAL,
        INTERVAL,
        (unit, value) -> DatetimeField.named(unit).intervalUnit().truncate(value));
    library.add(
        "DATE_TRUNC",
        TEXT,
        TIME,
        INTERVAL,
        (unit, value) ->
            DatetimeField.named(unit)
                .intervalUnit()
                .truncate(Interval.of(Duration.ofNanos(value.toNanoOfDay()))));
    library.add("FIT_TIME", TIME, INT, TIME, DatetimeRounding::roundTime);
  }

  private static void defineRounding(
      LibraryBuilder library,
      String names,
      BiFunction<DatetimeField, ZonedDateTime, ZonedDateTime> rounding) {
    for (Type<ZonedDateTime> type : CALENDAR) {
      library.add(
          names,
          type,
          TEXT,
          type,
          (value, unit) -> rounding.apply(DatetimeField.named(unit), value));
    }
    library.add(
        names,
        TIME,
        TEXT,
        TIME,
        (value, unit) ->
            rounding
                .apply(
                    DatetimeField.named(unit),
                    ZonedDateTime.of(LocalDate.EPOCH, value, ZoneOffset.UTC))
                .toLocalTime());
  }

  /** The buckets have one length, so a day here is always 24 hours. */
  private static ZonedDateTime bin(Interval stride, ZonedDateTime value, ZonedDateTime origin) {
    Duration size = stride.length();
    if (stride.months() != 0 || size.isNegative() || size.isZero()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "DATE_BIN needs a stride above zero, without months or years");
    }
    BigDecimal excess =
        Interval.seconds(Duration.between(origin, value)).remainder(Interval.seconds(size));
    ZonedDateTime nearer = value.minus(Interval.duration(excess));
    return excess.signum() < 0 ? nearer.minus(size) : nearer;
  }

  /** PostgreSQL counts from the year 2000, and rounds a half away from there. */
  private static ZonedDateTime round(ZonedDateTime time, int digits) {
    long step = roundingStep(time.toLocalTime(), digits);
    boolean isHalf = 2 * step == lastDigit(digits);
    return time.plusNanos(isHalf && time.toInstant().isBefore(YEAR_2000) ? -step : step);
  }

  /** There is no 24:00:00 to round up to, so the end of the day is cut instead. */
  private static LocalTime roundTime(LocalTime time, int digits) {
    long step = roundingStep(time, digits);
    LocalTime rounded = time.plusNanos(step);
    return step > 0 && rounded.isBefore(time) ? rounded.minusNanos(lastDigit(digits)) : rounded;
  }

  /** Returns the nanoseconds to add, to round to this many digits of a second. */
  private static long roundingStep(LocalTime time, int digits) {
    long unit = lastDigit(digits);
    long excess = time.toNanoOfDay() % unit;
    return 2 * excess >= unit ? unit - excess : -excess;
  }

  private static long lastDigit(int digits) {
    return LongMath.pow(10, 9 - Math.max(0, Math.min(digits, 9)));
  }
}
