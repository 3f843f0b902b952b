package io.ringsql.adapter.type.function;

import com.google.common.base.Enums;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.IntervalUnit;
import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.adapter.type.value.Zones;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.time.temporal.TemporalUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields and units of EXTRACT and DATE_TRUNC, numbered as PostgreSQL does. */
public enum DatetimeField {
  MILLENNIUM(ChronoUnit.MILLENNIA),
  CENTURY(ChronoUnit.CENTURIES),
  DECADE(ChronoUnit.DECADES),
  YEAR(ChronoUnit.YEARS),
  QUARTER(IsoFields.QUARTER_YEARS),
  MONTH(ChronoUnit.MONTHS),
  WEEK(ChronoUnit.WEEKS),
  DAY(ChronoUnit.DAYS),
  HOUR(ChronoUnit.HOURS),
  MINUTE(ChronoUnit.MINUTES),
  SECOND(ChronoUnit.SECONDS),
  MILLISECOND(ChronoUnit.MILLIS),
  MICROSECOND(ChronoUnit.MICROS),
  NANOSECOND(ChronoUnit.NANOS),
  ISOYEAR(null),
  DOY(null),
  DOW(null),
  ISODOW(null),
  EPOCH(null),
  JULIAN(null),
  TIMEZONE(null),
  TIMEZONE_HOUR(null),
  TIMEZONE_MINUTE(null);

  private static final Map<String, DatetimeField> BY_NAME = byName();

  @SuppressWarnings("ImmutableEnumChecker") // The units of java.time are enums.
  private final @Nullable TemporalUnit unit;

  DatetimeField(@Nullable TemporalUnit unit) {
    this.unit = unit;
  }

  /** Returns the field with this name, in any letter case, singular, plural or abbreviated. */
  public static DatetimeField named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                SqlState.INVALID_ARGUMENT.error(
                    "%s is not a unit of time", ValueText.excerpt(name)));
  }

  public static Optional<DatetimeField> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name.toUpperCase(Locale.ROOT)));
  }

  /** Says whether this is a unit that moves a date by whole days. */
  public boolean isWholeDays() {
    return unit().isDateBased();
  }

  TemporalUnit unit() {
    if (unit == null) {
      throw SqlState.INVALID_ARGUMENT.error("%s is not a length of time", this);
    }
    return unit;
  }

  IntervalUnit intervalUnit() {
    return Enums.getIfPresent(IntervalUnit.class, name())
        .toJavaUtil()
        .orElseThrow(() -> notIn("INTERVAL"));
  }

  BigDecimal of(ZonedDateTime time) {
    int offset = time.getOffset().getTotalSeconds();
    return switch (this) {
      case EPOCH -> of(Interval.of(Duration.between(Instant.EPOCH, time)));
      case TIMEZONE -> BigDecimal.valueOf(offset);
      case TIMEZONE_HOUR -> BigDecimal.valueOf(offset / 3600);
      case TIMEZONE_MINUTE -> BigDecimal.valueOf(offset / 60 % 60);
      default -> of(time.toLocalDateTime());
    };
  }

  BigDecimal of(LocalDateTime time) {
    if (this == EPOCH) {
      return of(time.atZone(ZoneOffset.UTC));
    } else if (this == JULIAN) {
      BigDecimal partOfDay =
          Numbers.divide(EPOCH.of(time.toLocalTime()), Interval.seconds(Duration.ofDays(1)));
      return partOfDay.add(BigDecimal.valueOf(time.getLong(JulianFields.JULIAN_DAY)));
    } else if (unit != null && unit.isTimeBased()) {
      return of(time.toLocalTime());
    }
    return BigDecimal.valueOf(
        switch (this) {
          case MILLENNIUM -> Math.floorDiv(time.getYear() + 999, 1000);
          case CENTURY -> Math.floorDiv(time.getYear() + 99, 100);
          case DECADE -> Math.floorDiv(time.getYear(), 10);
          case YEAR -> time.getYear();
          case ISOYEAR -> time.get(IsoFields.WEEK_BASED_YEAR);
          case QUARTER -> time.get(IsoFields.QUARTER_OF_YEAR);
          case MONTH -> time.getMonthValue();
          case WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
          case DOY -> time.getDayOfYear();
          case DOW -> time.get(ChronoField.DAY_OF_WEEK) % 7;
          case ISODOW -> time.get(ChronoField.DAY_OF_WEEK);
          case DAY -> time.getDayOfMonth();
          default -> throw notIn("A timestamp without a zone");
        });
  }

  BigDecimal of(LocalTime time) {
    if (this != EPOCH && (unit == null || unit.isDateBased())) {
      throw notIn("TIME");
    }
    return of(Interval.of(Duration.ofNanos(time.toNanoOfDay())));
  }

  /** Each field comes from one part of the interval, so 36 hours have no days. */
  BigDecimal of(Interval interval) {
    long years = interval.months() / 12;
    long months = interval.months() % 12;
    Duration time = interval.time();
    long minutes = time.isNegative() ? -time.negated().toMinutes() : time.toMinutes();
    return switch (this) {
      case MILLENNIUM -> BigDecimal.valueOf(years / 1000);
      case CENTURY -> BigDecimal.valueOf(years / 100);
      case DECADE -> BigDecimal.valueOf(years / 10);
      case YEAR -> BigDecimal.valueOf(years);
      case QUARTER -> BigDecimal.valueOf(months / 3 + 1);
      case MONTH -> BigDecimal.valueOf(months);
      case DAY -> BigDecimal.valueOf(interval.days());
      case HOUR -> BigDecimal.valueOf(minutes / 60);
      case MINUTE -> BigDecimal.valueOf(minutes % 60);
      case SECOND -> seconds(time.minusMinutes(minutes), 0);
      case MILLISECOND -> seconds(time.minusMinutes(minutes), 3);
      case MICROSECOND -> seconds(time.minusMinutes(minutes), 6);
      case NANOSECOND -> seconds(time.minusMinutes(minutes), 9);
      // A year counts as 365.25 days, and a month as 30.
      case EPOCH ->
          seconds(time.plusHours(years * 8766 + months * 720).plusDays(interval.days()), 0);
      default -> throw notIn("INTERVAL");
    };
  }

  /** Returns the first day of the period, of a day or longer, that holds a date. */
  LocalDate firstDay(LocalDate date) {
    return switch (this) {
      case MILLENNIUM -> LocalDate.of(of(date.atStartOfDay()).intValue() * 1000 - 999, 1, 1);
      case CENTURY -> LocalDate.of(of(date.atStartOfDay()).intValue() * 100 - 99, 1, 1);
      case DECADE -> LocalDate.of(of(date.atStartOfDay()).intValue() * 10, 1, 1);
      case YEAR -> date.withDayOfYear(1);
      case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1);
      case MONTH -> date.withDayOfMonth(1);
      case WEEK -> date.with(DayOfWeek.MONDAY);
      default -> date;
    };
  }

  /** A unit below a day keeps the offset, so an hour that the clocks repeat is two buckets. */
  public ZonedDateTime floor(ZonedDateTime time) {
    return isWholeDays()
        ? Zones.resolve(firstDay(time.toLocalDate()).atStartOfDay(), time.getZone())
        : time.toOffsetDateTime().truncatedTo(unit()).atZoneSameInstant(time.getZone());
  }

  ZonedDateTime ceiling(ZonedDateTime time) {
    ZonedDateTime floor = floor(time);
    if (!floor.isBefore(time)) {
      return floor;
    }
    return isWholeDays()
        ? Zones.resolve(firstDay(time.toLocalDate()).plus(1, unit()).atStartOfDay(), time.getZone())
        : floor.plus(1, unit());
  }

  ZonedDateTime plus(ZonedDateTime time, long count) {
    return isWholeDays() && count != 0
        ? Zones.resolve(time.toLocalDateTime().plus(count, unit()), time.getZone())
        : time.plus(count, unit());
  }

  private static BigDecimal seconds(Duration time, int shift) {
    return Numbers.fitScale(Interval.seconds(time).movePointRight(shift).stripTrailingZeros());
  }

  private RingSqlException notIn(String type) {
    return SqlState.INVALID_ARGUMENT.error("%s has no field %s", type, this);
  }

  private static Map<String, DatetimeField> byName() {
    Map<String, DatetimeField> fields = new HashMap<>();
    for (DatetimeField field : values()) {
      fields.put(field.name(), field);
      fields.put(field.name() + "S", field);
      fields.put("SQL_TSI_" + field.name(), field);
    }
    for (IntervalUnit unit : IntervalUnit.values()) {
      unit.names().forEach(name -> fields.put(name.toUpperCase(Locale.ROOT), valueOf(unit.name())));
    }
    fields.putAll(
        Map.of(
            "DAYOFYEAR",
            DOY,
            "DAYOFWEEK",
            DOW,
            "FRAC_SECOND",
            NANOSECOND,
            "SQL_TSI_FRAC_SECOND",
            NANOSECOND));
    return Map.copyOf(fields);
  }
}
