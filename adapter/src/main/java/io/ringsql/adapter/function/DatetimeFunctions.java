package io.ringsql.adapter.function;

import static io.ringsql.adapter.function.Type.BIGINT;
import static io.ringsql.adapter.function.Type.DATE;
import static io.ringsql.adapter.function.Type.DECIMAL;
import static io.ringsql.adapter.function.Type.DOUBLE;
import static io.ringsql.adapter.function.Type.DURATION;
import static io.ringsql.adapter.function.Type.INT;
import static io.ringsql.adapter.function.Type.PERIOD;
import static io.ringsql.adapter.function.Type.TEXT;
import static io.ringsql.adapter.function.Type.TIME;
import static io.ringsql.adapter.function.Type.TIMESTAMP;

import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import io.ringsql.adapter.value.Datetimes;
import io.ringsql.adapter.value.Interval;
import io.ringsql.adapter.value.Numbers;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;

/** Takes dates, times and timestamps apart and puts them together. A unit is passed as text. */
final class DatetimeFunctions {
  /** The names of zones, by their upper case. */
  private static final Map<String, String> ZONES =
      Maps.uniqueIndex(ZoneId.getAvailableZoneIds(), name -> name.toUpperCase(Locale.ROOT));

  private DatetimeFunctions() {}

  static void define(Definitions library) {
    defineFields(library, TIMESTAMP, (field, value) -> field.of(Datetimes.inUtc(value)));
    defineFields(library, TIME, DatetimeField::of);
    defineFields(library, DURATION, DatetimeField::of);
    defineFields(library, PERIOD, DatetimeField::of);
    library.add(
        "DAYOFWEEK",
        TIMESTAMP,
        BIGINT,
        value -> DatetimeField.DOW.of(Datetimes.inUtc(value)).longValue() + 1);

    defineRounding(library, "FLOOR", DatetimeField::floor);
    defineRounding(library, "CEIL CEILING", DatetimeField::ceiling);
    library.add(
        "DATE_TRUNC",
        TEXT,
        TIMESTAMP,
        TIMESTAMP,
        (unit, value) ->
            Datetimes.timestamp(DatetimeField.named(unit).floor(Datetimes.inUtc(value))));
    library.add("DATE_BIN", DURATION, TIMESTAMP, TIMESTAMP, TIMESTAMP, DatetimeFunctions::bin);
    library.add(
        "FIT_TIME",
        TIMESTAMP,
        INT,
        TIMESTAMP,
        (value, digits) ->
            Datetimes.timestamp(
                value.plusNanos(roundingStep(Datetimes.inUtc(value).toLocalTime(), digits))));
    library.add("FIT_TIME", TIME, INT, TIME, DatetimeFunctions::round);

    defineCounting(library);
    library.add("DATE", TIMESTAMP, DATE, DatetimeFunctions::dateOf);
    library.add(
        "LAST_DAY",
        TIMESTAMP,
        DATE,
        value -> dateOf(value).with(TemporalAdjusters.lastDayOfMonth()));
    library.add(
        "MAKE_DATE",
        INT,
        INT,
        INT,
        DATE,
        (year, month, day) -> Datetimes.date(LocalDate.of(year, month, day)));
    library.add(
        "MAKE_TIMESTAMP",
        List.of(INT, INT, INT, INT, INT, DOUBLE),
        TIMESTAMP,
        (values, execution) -> makeTimestamp(values));
    library.add("TO_TIMESTAMP", DECIMAL, TIMESTAMP, DatetimeFunctions::fromEpoch);
    library.add(
        "TO_TIMESTAMP", DOUBLE, TIMESTAMP, seconds -> fromEpoch(Numbers.toDecimal(seconds)));
    library.add(
        "TIMEZONE",
        TEXT,
        TIMESTAMP,
        TIMESTAMP,
        (zone, value) -> Datetimes.timestamp(LocalDateTime.ofInstant(value, zone(zone))));
  }

  private static <T> void defineFields(
      Definitions library, Type<T> type, BiFunction<DatetimeField, T, BigDecimal> reader) {
    library.add(
        "EXTRACT",
        TEXT,
        type,
        BIGINT,
        (name, value) -> reader.apply(DatetimeField.named(name), value).longValue());
    library.add(
        "EXTRACT_DECIMAL",
        TEXT,
        type,
        DECIMAL,
        (name, value) -> reader.apply(DatetimeField.named(name), value));
    library.add(
        "DATE_PART",
        TEXT,
        type,
        DOUBLE,
        (name, value) -> reader.apply(DatetimeField.named(name), value).doubleValue());
    for (String name :
        List.of(
            "YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DAYOFYEAR", "HOUR", "MINUTE", "SECOND")) {
      DatetimeField field = DatetimeField.named(name);
      library.add(name, type, BIGINT, value -> reader.apply(field, value).longValue());
    }
    library.add(
        "DAYOFMONTH", type, BIGINT, value -> reader.apply(DatetimeField.DAY, value).longValue());
  }

  private static void defineRounding(
      Definitions library,
      String names,
      BiFunction<DatetimeField, LocalDateTime, LocalDateTime> rounding) {
    library.add(
        names,
        TIMESTAMP,
        TEXT,
        TIMESTAMP,
        (value, unit) ->
            Datetimes.timestamp(rounding.apply(DatetimeField.named(unit), Datetimes.inUtc(value))));
    library.add(
        names,
        DATE,
        TEXT,
        DATE,
        (value, unit) ->
            Datetimes.date(
                rounding.apply(DatetimeField.named(unit), value.atStartOfDay()).toLocalDate()));
    library.add(
        names,
        TIME,
        TEXT,
        TIME,
        (value, unit) ->
            rounding.apply(DatetimeField.named(unit), value.atDate(LocalDate.EPOCH)).toLocalTime());
  }

  private static void defineCounting(Definitions library) {
    library.add(
        "DATEDIFF",
        TEXT,
        TIMESTAMP,
        TIMESTAMP,
        BIGINT,
        (unit, from, to) -> boundaries(DatetimeField.named(unit), from, to));
    library.add(
        "DATEDIFF",
        TIMESTAMP,
        TIMESTAMP,
        BIGINT,
        (to, from) -> boundaries(DatetimeField.DAY, from, to));
    library.add(
        "AGE_PART",
        TEXT,
        TIMESTAMP,
        TIMESTAMP,
        DECIMAL,
        (field, end, start) -> partOfAge(DatetimeField.named(field), end, start));
    library.add(
        "TIMESTAMPADD DATEADD",
        TEXT,
        BIGINT,
        TIMESTAMP,
        TIMESTAMP,
        (unit, count, value) ->
            Datetimes.timestamp(
                Datetimes.inUtc(value).plus(count, DatetimeField.named(unit).unit())));
    library.add(
        "TIMESTAMPADD",
        TEXT,
        BIGINT,
        TIME,
        TIME,
        (unit, count, value) -> value.plus(count, DatetimeField.named(unit).unit()));
    library.add(
        "DATEADD",
        TEXT,
        BIGINT,
        DATE,
        DATE,
        (unit, count, value) ->
            Datetimes.date(value.plus(count, DatetimeField.named(unit).unit())));
    library.add(
        "TIMESTAMPDIFF",
        TEXT,
        TIMESTAMP,
        TIMESTAMP,
        BIGINT,
        (unit, from, to) ->
            Datetimes.inUtc(from).until(Datetimes.inUtc(to), DatetimeField.named(unit).unit()));
    library.add(
        "TIMESTAMPDIFF",
        TEXT,
        TIME,
        TIME,
        BIGINT,
        (unit, from, to) -> from.until(to, DatetimeField.named(unit).unit()));
  }

  /** DATEDIFF counts the boundaries that lie between two times, where TIMESTAMPDIFF measures. */
  private static long boundaries(DatetimeField unit, Instant from, Instant to) {
    return unit.floor(Datetimes.inUtc(from)).until(unit.floor(Datetimes.inUtc(to)), unit.unit());
  }

  /** Subtracts field by field. A borrowed month is as long as that of the earlier time. */
  private static BigDecimal partOfAge(DatetimeField field, Instant end, Instant start) {
    if (end.isBefore(start)) {
      return partOfAge(field, start, end).negate();
    }
    LocalDateTime later = Datetimes.inUtc(end);
    LocalDateTime earlier = Datetimes.inUtc(start);
    long months = YearMonth.from(earlier).until(YearMonth.from(later), ChronoUnit.MONTHS);
    Duration rest =
        Duration.between(earlier.toLocalTime(), later.toLocalTime())
            .plusDays(later.getDayOfMonth() - earlier.getDayOfMonth());
    if (rest.isNegative()) {
      rest = rest.plusDays(earlier.toLocalDate().lengthOfMonth());
      months--;
    }
    BigDecimal ofMonths = field.of(Period.ofMonths(Math.toIntExact(months)));
    return field == DatetimeField.QUARTER ? ofMonths : ofMonths.add(field.of(rest));
  }

  private static Instant makeTimestamp(Object[] fields) {
    double seconds = DOUBLE.cast(fields[5]);
    if (!(seconds >= 0 && seconds <= 60)) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          "A minute has no second %s", ValueText.format(seconds));
    }
    LocalDateTime minute =
        LocalDateTime.of(
            INT.cast(fields[0]),
            INT.cast(fields[1]),
            INT.cast(fields[2]),
            INT.cast(fields[3]),
            INT.cast(fields[4]));
    return Datetimes.timestamp(minute.plus(Interval.ofSeconds(Numbers.toDecimal(seconds))));
  }

  private static LocalDate dateOf(Instant value) {
    return Datetimes.date(Datetimes.inUtc(value).toLocalDate());
  }

  private static Instant fromEpoch(BigDecimal seconds) {
    return Datetimes.timestamp(Instant.EPOCH.plus(Interval.ofSeconds(Numbers.bounded(seconds))));
  }

  private static Instant bin(Duration stride, Instant value, Instant origin) {
    if (stride.toMillis() <= 0) {
      throw SqlState.INVALID_ARGUMENT.error("DATE_BIN needs a stride of at least a millisecond");
    }
    return Datetimes.timestamp(
        value.minusMillis(
            Math.floorMod(Duration.between(origin, value).toMillis(), stride.toMillis())));
  }

  /** There is no 24:00:00 to round up to, so the end of the day is cut instead. */
  private static LocalTime round(LocalTime time, int digits) {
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

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(ZONES.getOrDefault(name.toUpperCase(Locale.ROOT), name));
    } catch (DateTimeException e) {
      throw SqlState.INVALID_ARGUMENT.error(e, "%s is not a time zone", ValueText.excerpt(name));
    }
  }
}
