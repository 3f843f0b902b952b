package io.ringsql.adapter.type;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.IntervalText;
import io.ringsql.adapter.type.value.IntervalUnit;
import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIntervalQualifier;

/**
 * What an interval's qualifier, such as DAY TO HOUR, says. It shapes a value at a literal or a
 * cast, and means nothing afterwards.
 *
 * @param digits how many digits of a second are kept
 */
public record IntervalFields(IntervalUnit first, IntervalUnit last, int digits) {
  private static final int ALL_DIGITS = 9;

  public static IntervalFields of(SqlIntervalQualifier qualifier) {
    IntervalUnit first = unit(qualifier.getStartUnit());
    int digits = qualifier.getFractionalSecondPrecisionPreservingDefault();
    if (digits < 0 && first == IntervalUnit.SECOND) {
      // Standard SQL takes the 2 of SECOND(2) for the digits before the point, but PostgreSQL
      // after.
      digits = qualifier.getStartPrecisionPreservingDefault();
    }
    return new IntervalFields(
        first,
        qualifier.isSingleDatetimeField() ? first : unit(qualifier.getEndUnit()),
        digits < 0 ? ALL_DIGITS : Math.min(digits, ALL_DIGITS));
  }

  static IntervalFields of(RelDataType type) {
    return of(requireNonNull(type.getIntervalQualifier()));
  }

  /** Converts text, a time, an interval, or a number of the last unit. */
  public Interval toInterval(Object value) {
    try {
      if (value instanceof Number count) {
        return fit(last.times(Numbers.toDecimal(count)));
      }
      return fit(
          value instanceof String text
              ? IntervalText.parse(text, first, last)
              : (Interval) Conversions.convert(value, Interval.class, ZoneOffset.UTC));
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          e, "%s is out of range for INTERVAL", ValueText.excerpt(value));
    }
  }

  /** Returns an interval's length in the last unit. */
  BigDecimal count(Interval interval) {
    boolean countsMonths = last.compareTo(IntervalUnit.MONTH) <= 0;
    if (countsMonths
        ? !interval.equals(IntervalUnit.MONTH.truncate(interval))
        : interval.months() != 0) {
      throw SqlState.INVALID_CAST.error(
          "A month has no fixed length, so %s is no number of %s. Use EXTRACT",
          ValueText.excerpt(interval), last.names().get(1));
    }
    BigDecimal count =
        Numbers.divide(
            Interval.seconds(interval.length()),
            Interval.seconds(last.times(BigDecimal.ONE).length()));
    return Numbers.fitScale(count.stripTrailingZeros());
  }

  private Interval fit(Interval interval) {
    if (last == IntervalUnit.SECOND) {
      BigDecimal seconds = Interval.seconds(interval.time()).setScale(digits, RoundingMode.HALF_UP);
      return new Interval(interval.months(), interval.days(), Interval.duration(seconds));
    }
    // A week and a quarter are only ways to count days and months.
    return switch (last) {
      case WEEK -> IntervalUnit.DAY.truncate(interval);
      case QUARTER -> IntervalUnit.MONTH.truncate(interval);
      default -> last.truncate(interval);
    };
  }

  private static IntervalUnit unit(TimeUnit unit) {
    return IntervalUnit.valueOf(unit.name());
  }
}
