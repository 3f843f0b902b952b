package io.ringsql.adapter.type.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The units that an interval can be counted in, from the longest to the shortest. */
public enum IntervalUnit {
  MILLENNIUM(12_000, "millennium millennia millenniums mil mils"),
  CENTURY(1200, "century centuries cent c"),
  DECADE(120, "decade decades dec decs"),
  YEAR(12, "year years yr yrs y"),
  QUARTER(3, "quarter quarters"),
  MONTH(1, "month months mon mons"),
  WEEK(7, "week weeks w"),
  DAY(1, "day days d"),
  HOUR(3_600_000_000L, "hour hours hr hrs h"),
  MINUTE(60_000_000, "minute minutes min mins m"),
  SECOND(1_000_000, "second seconds sec secs s"),
  MILLISECOND(1000, "millisecond milliseconds msec msecs ms"),
  MICROSECOND(1, "microsecond microseconds usec usecs us");

  /** How many months, days or microseconds it has. */
  private final long size;

  private final String names;

  IntervalUnit(long size, String names) {
    this.size = size;
    this.names = names;
  }

  /** Returns the unit that has this name or abbreviation, in lower case. */
  static Optional<IntervalUnit> named(String name) {
    return Arrays.stream(values()).filter(unit -> unit.names().contains(name)).findAny();
  }

  public List<String> names() {
    return List.of(names.split(" ", -1));
  }

  /** Returns this many of the unit. A fraction goes to the smaller units, as in PostgreSQL. */
  public Interval times(BigDecimal count) {
    BigDecimal amount = count.multiply(BigDecimal.valueOf(size));
    if (compareTo(MONTH) < 0) {
      return MONTH.times(amount.setScale(0, RoundingMode.HALF_EVEN));
    } else if (compareTo(DAY) > 0) {
      return Interval.of(Interval.duration(amount.movePointLeft(6)));
    }
    int whole = amount.setScale(0, RoundingMode.DOWN).intValueExact();
    BigDecimal fraction = amount.remainder(BigDecimal.ONE);
    return this == MONTH
        ? new Interval(whole, 0, Duration.ZERO)
            .plus(DAY.times(fraction.multiply(BigDecimal.valueOf(Interval.DAYS_PER_MONTH))))
        : new Interval(
            0,
            whole,
            Interval.duration(fraction.multiply(BigDecimal.valueOf(Interval.SECONDS_PER_DAY))));
  }

  /** Drops the parts of an interval that are shorter than this unit. Nothing is carried. */
  public Interval truncate(Interval interval) {
    int months = interval.months();
    int days = interval.days();
    if (compareTo(MONTH) <= 0) {
      return new Interval((int) (months - months % size), 0, Duration.ZERO);
    } else if (compareTo(DAY) <= 0) {
      return new Interval(months, (int) (days - days % size), Duration.ZERO);
    }
    Duration unit = Duration.of(size, ChronoUnit.MICROS);
    return new Interval(months, days, unit.multipliedBy(interval.time().dividedBy(unit)));
  }
}
