package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.DATE;
import static io.ringsql.adapter.type.function.Type.DECIMAL;
import static io.ringsql.adapter.type.function.Type.DOUBLE;
import static io.ringsql.adapter.type.function.Type.INT;
import static io.ringsql.adapter.type.function.Type.INTERVAL;
import static io.ringsql.adapter.type.function.Type.TEXT;
import static io.ringsql.adapter.type.function.Type.TIME;
import static io.ringsql.adapter.type.function.Type.TIMESTAMP;
import static io.ringsql.adapter.type.function.Type.TIMESTAMPTZ;

import io.ringsql.adapter.type.value.Datetimes;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.IntervalUnit;
import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.adapter.type.value.Zones;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes dates, times, timestamps and intervals from their parts, and moves between zones. */
final class DatetimeConstruction {
  private static final List<Type<?>> DATE_AND_TIME = List.of(INT, INT, INT, INT, INT, DOUBLE);
  private static final List<IntervalUnit> INTERVAL_PARTS =
      List.of(
          IntervalUnit.YEAR,
          IntervalUnit.MONTH,
          IntervalUnit.WEEK,
          IntervalUnit.DAY,
          IntervalUnit.HOUR,
          IntervalUnit.MINUTE,
          IntervalUnit.SECOND);

  private DatetimeConstruction() {}

  static void define(LibraryBuilder library) {
    library.add(
        "MAKE_DATE",
        INT,
        INT,
        INT,
        DATE,
        (year, month, day) -> Datetimes.date(LocalDate.of(year, month, day)));
    library.add(
        "MAKE_TIME",
        INT,
        INT,
        DOUBLE,
        TIME,
        (hour, minute, second) -> LocalTime.of(hour, minute).plus(withinMinute(second)));
    library.add(
        "MAKE_TIMESTAMP",
        DATE_AND_TIME,
        TIMESTAMP,
        (values, execution) -> Datetimes.zoneless(dateAndTime(values)));
    library.add(
        "MAKE_TIMESTAMPTZ",
        DATE_AND_TIME,
        TIMESTAMPTZ,
        (values, execution) ->
            TIMESTAMPTZ.write(Zones.resolve(dateAndTime(values), execution.zone())));
    library.add(
        "MAKE_TIMESTAMPTZ",
        List.of(INT, INT, INT, INT, INT, DOUBLE, TEXT),
        TIMESTAMPTZ,
        (values, execution) ->
            TIMESTAMPTZ.write(
                Zones.resolve(dateAndTime(values), Zones.ofTimestamp(TEXT.cast(values[6])))));
    List<Type<?>> parts = List.of(INT, INT, INT, INT, INT, INT, DOUBLE);
    for (int count = 0; count <= parts.size(); count++) {
      library.add(
          "MAKE_INTERVAL",
          parts.subList(0, count),
          INTERVAL,
          (values, execution) -> interval(values));
    }
    library.add("TO_TIMESTAMP", DECIMAL, TIMESTAMPTZ, DatetimeConstruction::fromEpoch);
    library.add("TO_TIMESTAMP", DOUBLE, TIMESTAMPTZ, DatetimeConstruction::fromEpoch);
    defineTimeZone(library, TEXT, Zones::inExpression);
    defineTimeZone(library, INTERVAL, Zones::ofOffset);
  }

  /** AT TIME ZONE turns an instant into what the zone's clocks show, and that back into one. */
  private static <T> void defineTimeZone(
      LibraryBuilder library, Type<T> type, Function<T, ZoneId> zones) {
    library.add(
        "TIMEZONE",
        type,
        TIMESTAMPTZ,
        TIMESTAMP,
        (zone, value) -> value.withZoneSameInstant(zones.apply(zone)));
    library.add(
        "TIMEZONE",
        type,
        TIMESTAMP,
        TIMESTAMPTZ,
        (zone, value) -> Zones.resolve(value.toLocalDateTime(), zones.apply(zone)));
  }

  private static LocalDateTime dateAndTime(Object[] fields) {
    return LocalDateTime.of(
            INT.cast(fields[0]),
            INT.cast(fields[1]),
            INT.cast(fields[2]),
            INT.cast(fields[3]),
            INT.cast(fields[4]))
        .plus(withinMinute(DOUBLE.cast(fields[5])));
  }

  private static Duration withinMinute(double seconds) {
    if (!(seconds >= 0 && seconds <= 60)) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          "A minute has no second %s", ValueText.excerpt(seconds));
    }
    return Interval.duration(Numbers.toDecimal(seconds));
  }

  private static Interval interval(Object[] counts) {
    return IntStream.range(0, counts.length)
        .mapToObj(i -> INTERVAL_PARTS.get(i).times(Numbers.toDecimal((Number) counts[i])))
        .reduce(Interval.ZERO, Interval::plus);
  }

  private static ZonedDateTime fromEpoch(Number seconds) {
    return Instant.EPOCH.plus(Interval.duration(Numbers.toDecimal(seconds))).atZone(ZoneOffset.UTC);
  }
}
