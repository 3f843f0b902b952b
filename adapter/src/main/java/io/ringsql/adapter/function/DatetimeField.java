package io.ringsql.adapter.function;

import io.ringsql.adapter.value.Interval;
import io.ringsql.adapter.value.Numbers;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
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
  EPOCH(null);

  private static final Map<String, DatetimeField> BY_NAME = byName();

  @SuppressWarnings("ImmutableEnumChecker") // The units of java.time are enums.
  private final @Nullable TemporalUnit unit;

  DatetimeField(@Nullable TemporalUnit unit) {
    this.unit = unit;
  }

  /** Returns the field with this name, in any letter case, singular or plural. */
  public static DatetimeField named(String name) {
    DatetimeField field = BY_NAME.get(name.toUpperCase(Locale.ROOT));
    if (field == null) {
      throw SqlState.INVALID_ARGUMENT.error("%s is not a unit of time", ValueText.excerpt(name));
    }
    return field;
  }

  /** Says whether this field's value can have a fraction. */
  public boolean isFractional() {
    return this == SECOND || this == MILLISECOND || this == MICROSECOND || this == EPOCH;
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

  BigDecimal of(LocalDateTime time) {
    if (this == EPOCH) {
      return of(Duration.between(LocalDate.EPOCH.atStartOfDay(), time));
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
          default -> time.getDayOfMonth();
        });
  }

  BigDecimal of(LocalTime time) {
    if (this != EPOCH && (unit == null || unit.isDateBased())) {
      throw notIn("TIME");
    }
    return of(Duration.ofNanos(time.toNanoOfDay()));
  }

  BigDecimal of(Duration duration) {
    if (duration.isNegative()) {
      return of(duration.negated()).negate();
    }
    BigDecimal seconds = Interval.seconds(duration.minusMinutes(duration.toMinutes()));
    BigDecimal value =
        switch (this) {
          case MILLENNIUM, CENTURY, DECADE, YEAR, MONTH -> BigDecimal.ZERO;
          case DAY -> BigDecimal.valueOf(duration.toDays());
          case HOUR -> BigDecimal.valueOf(duration.toHoursPart());
          case MINUTE -> BigDecimal.valueOf(duration.toMinutesPart());
          case SECOND -> seconds;
          case MILLISECOND -> seconds.movePointRight(3);
          case MICROSECOND -> seconds.movePointRight(6);
          case NANOSECOND -> seconds.movePointRight(9);
          case EPOCH -> Interval.seconds(duration);
          default -> throw notIn("INTERVAL");
        };
    return value.scale() == 0 ? value : Numbers.fitScale(value.stripTrailingZeros());
  }

  BigDecimal of(Period period) {
    long years = period.toTotalMonths() / 12;
    long months = period.toTotalMonths() % 12;
    return switch (this) {
      case MILLENNIUM -> BigDecimal.valueOf(years / 1000);
      case CENTURY -> BigDecimal.valueOf(years / 100);
      case DECADE -> BigDecimal.valueOf(years / 10);
      case YEAR -> BigDecimal.valueOf(years);
      case QUARTER -> BigDecimal.valueOf(months / 3 + 1);
      case MONTH -> BigDecimal.valueOf(months);
      // A year counts as 365.25 days, and a month as 30.
      case EPOCH -> of(Duration.ofHours(years * 8766 + months * 720));
      default -> of(Duration.ZERO);
    };
  }

  LocalDateTime floor(LocalDateTime time) {
    if (unit().isTimeBased()) {
      return time.truncatedTo(unit());
    }
    LocalDate date = time.toLocalDate();
    LocalDate first =
        switch (this) {
          case MILLENNIUM -> LocalDate.of(of(time).intValue() * 1000 - 999, 1, 1);
          case CENTURY -> LocalDate.of(of(time).intValue() * 100 - 99, 1, 1);
          case DECADE -> LocalDate.of(of(time).intValue() * 10, 1, 1);
          case YEAR -> date.withDayOfYear(1);
          case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1);
          case MONTH -> date.withDayOfMonth(1);
          case WEEK -> date.with(DayOfWeek.MONDAY);
          default -> date;
        };
    return first.atStartOfDay();
  }

  LocalDateTime ceiling(LocalDateTime time) {
    LocalDateTime floor = floor(time);
    return floor.equals(time) ? time : floor.plus(1, unit());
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
