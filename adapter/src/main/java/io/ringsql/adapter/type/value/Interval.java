package io.ringsql.adapter.type.value;

import com.google.common.math.DoubleMath;
import io.ringsql.storage.PublicApi;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Period;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.time.temporal.TemporalUnit;
import java.time.temporal.UnsupportedTemporalTypeException;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * An interval as PostgreSQL has it. The three parts stay apart, since a month has no fixed number
 * of days, and a day on which the clocks change does not have 24 hours.
 */
@PublicApi
public record Interval(int months, int days, Duration time) implements TemporalAmount {
  private static final Duration MAX_TIME = Duration.of(Long.MAX_VALUE, ChronoUnit.MICROS);

  public static final Interval ZERO = new Interval(0, 0, Duration.ZERO);

  static final int DAYS_PER_MONTH = 30;
  static final int SECONDS_PER_DAY = 86_400;

  private static final double MICROS_PER_SECOND = 1e6;

  /** Within these bounds, every interval has a length and an opposite. */
  public Interval {
    if (Math.min(months, days) == Integer.MIN_VALUE
        || time.compareTo(MAX_TIME) > 0
        || time.compareTo(MAX_TIME.negated()) < 0) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error("The interval is out of range");
    }
  }

  public static Interval of(Duration time) {
    return new Interval(0, 0, time);
  }

  public static Interval of(Period period) {
    int months = Math.addExact(Math.multiplyExact(period.getYears(), 12), period.getMonths());
    return new Interval(months, period.getDays(), Duration.ZERO);
  }

  /** Returns the nearest whole number of nanoseconds. */
  public static Duration duration(BigDecimal seconds) {
    BigDecimal[] parts =
        seconds.setScale(9, RoundingMode.HALF_UP).divideAndRemainder(BigDecimal.ONE);
    return Duration.ofSeconds(parts[0].longValueExact(), parts[1].movePointRight(9).longValue());
  }

  public static BigDecimal seconds(Duration duration) {
    return BigDecimal.valueOf(duration.toSeconds())
        .add(BigDecimal.valueOf(duration.toNanosPart(), 9));
  }

  /** Returns what intervals are compared by: a month counts as 30 days, and a day as 24 hours. */
  public Duration length() {
    return time.plusDays((long) months * DAYS_PER_MONTH + days);
  }

  public Interval plus(Interval other) {
    return new Interval(
        Math.addExact(months, other.months),
        Math.addExact(days, other.days),
        time.plus(other.time));
  }

  public Interval negated() {
    return new Interval(-months, -days, time.negated());
  }

  public Interval multipliedBy(double factor) {
    return scaled(part -> part * factor);
  }

  public Interval dividedBy(double divisor) {
    if (divisor == 0) {
      throw Numbers.divisionByZero();
    }
    return scaled(part -> part / divisor);
  }

  /** Turns each 24 hours into a day, and gives the days and the time one sign. */
  public Interval withHoursAsDays() {
    Duration all = time.plusDays(days);
    long whole = wholeDays(all);
    return new Interval(months, Math.toIntExact(whole), all.minusDays(whole));
  }

  /** Turns each 30 days into a month, and gives the months and the days one sign. */
  public Interval withDaysAsMonths() {
    long all = (long) months * DAYS_PER_MONTH + days;
    return new Interval(Math.toIntExact(all / DAYS_PER_MONTH), (int) (all % DAYS_PER_MONTH), time);
  }

  /** Moves along the calendar by the months, then by the days, and then lets the time pass. */
  public ZonedDateTime after(ZonedDateTime start) {
    ZonedDateTime moved = start;
    if (months != 0) {
      moved = Zones.resolve(moved.toLocalDateTime().plusMonths(months), moved.getZone());
    }
    if (days != 0) {
      moved = Zones.resolve(moved.toLocalDateTime().plusDays(days), moved.getZone());
    }
    return moved.plus(time);
  }

  @Override
  public List<TemporalUnit> getUnits() {
    return List.of(ChronoUnit.MONTHS, ChronoUnit.DAYS, ChronoUnit.SECONDS, ChronoUnit.NANOS);
  }

  @Override
  public long get(TemporalUnit unit) {
    return switch (getUnits().indexOf(unit)) {
      case 0 -> months;
      case 1 -> days;
      case 2 -> time.toSeconds();
      case 3 -> time.toNanosPart();
      default -> throw new UnsupportedTemporalTypeException("An interval has no part " + unit);
    };
  }

  @Override
  public Temporal addTo(Temporal start) {
    return start instanceof ZonedDateTime zoned
        ? after(zoned)
        : start.plus(Period.of(0, months, days)).plus(time);
  }

  @Override
  public Temporal subtractFrom(Temporal start) {
    return negated().addTo(start);
  }

  @Override
  public String toString() {
    return IntervalText.format(this);
  }

  /** A fraction of a month becomes days, and one of a day becomes time, to the microsecond. */
  private Interval scaled(DoubleUnaryOperator scale) {
    double scaledMonths = scale.applyAsDouble(months);
    double scaledDays = scale.applyAsDouble(days);
    double daysOfMonth = roundToMillionths(scaledMonths % 1 * DAYS_PER_MONTH);
    double secondsOfDays = roundToMillionths((scaledDays % 1 + daysOfMonth % 1) * SECONDS_PER_DAY);
    double micros =
        scale.applyAsDouble(seconds(time).movePointRight(6).doubleValue())
            + secondsOfDays % SECONDS_PER_DAY * MICROS_PER_SECOND;
    long carriedDays = (long) daysOfMonth + (long) (secondsOfDays / SECONDS_PER_DAY);
    return new Interval(
        DoubleMath.roundToInt(scaledMonths, RoundingMode.DOWN),
        Math.toIntExact(DoubleMath.roundToInt(scaledDays, RoundingMode.DOWN) + carriedDays),
        Duration.of(DoubleMath.roundToLong(micros, RoundingMode.HALF_EVEN), ChronoUnit.MICROS));
  }

  private static double roundToMillionths(double value) {
    return Math.rint(value * MICROS_PER_SECOND) / MICROS_PER_SECOND;
  }

  private static long wholeDays(Duration duration) {
    return duration.isNegative() ? -duration.negated().toDays() : duration.toDays();
  }
}
