package io.ringsql.adapter.value;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalTime;
import java.time.Period;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An interval as PostgreSQL writes it, such as {@code 1 year 2 days 03:00:00}. SQL keeps the two
 * parts in separate types, since a month has no fixed length.
 *
 * @param countsMonths whether the text names a unit of a month or more, even with a count of zero
 */
public record Interval(Period months, Duration duration, boolean countsMonths) {
  private static final Pattern PART =
      Pattern.compile(
          "\\s*+(?<sign>[+-]?)\\s*+(?:(?<hours>\\d{1,12}):(?<minutes>[0-5]?\\d)"
              + "(?::(?<seconds>[0-5]?\\d(?:\\.\\d{1,9})?))?"
              + "|(?<count>\\d{1,18}(?:\\.\\d{0,9})?|\\.\\d{1,9})\\s*+(?<unit>[a-z]*+))(?![\\d.:]),?");
  private static final long SECONDS_PER_DAY = 86_400;
  private static final long DAYS_PER_MONTH = 30;

  public static Interval parse(String text) {
    String rest = text.strip().toLowerCase(Locale.ROOT);
    boolean ago = rest.endsWith(" ago");
    rest = ago ? rest.substring(0, rest.length() - " ago".length()).strip() : rest;
    BigDecimal months = BigDecimal.ZERO;
    BigDecimal seconds = BigDecimal.ZERO;
    boolean countsMonths = false;
    Matcher part = PART.matcher(rest);
    int position = 0;
    do {
      if (!part.region(position, rest.length()).lookingAt()) {
        throw invalid(text);
      }
      position = part.end();
      BigDecimal sign = BigDecimal.valueOf("-".equals(part.group("sign")) == ago ? 1 : -1);
      String unit = part.group("unit");
      if (unit == null) {
        seconds = seconds.add(sign.multiply(clockSeconds(part)));
      } else if (monthsIn(unit) != 0) {
        months = months.add(sign.multiply(amount(part, "count", monthsIn(unit))));
        countsMonths = true;
      } else {
        seconds =
            seconds.add(sign.multiply(amount(part, "count", 1)).multiply(secondsIn(unit, text)));
      }
    } while (position < rest.length());
    BigDecimal partOfMonth = months.remainder(BigDecimal.ONE);
    seconds =
        seconds.add(partOfMonth.multiply(BigDecimal.valueOf(DAYS_PER_MONTH * SECONDS_PER_DAY)));
    return new Interval(ofMonths(months.subtract(partOfMonth)), ofSeconds(seconds), countsMonths);
  }

  /** Returns the nearest whole number of months. */
  public static Period ofMonths(BigDecimal months) {
    try {
      return Period.ofMonths(months.setScale(0, RoundingMode.HALF_UP).intValueExact()).normalized();
    } catch (ArithmeticException e) {
      throw outOfRange(e);
    }
  }

  /** Returns the nearest whole number of nanoseconds. */
  public static Duration ofSeconds(BigDecimal seconds) {
    BigDecimal[] parts =
        seconds.setScale(9, RoundingMode.HALF_UP).divideAndRemainder(BigDecimal.ONE);
    try {
      return Duration.ofSeconds(parts[0].longValueExact(), parts[1].movePointRight(9).longValue());
    } catch (ArithmeticException e) {
      throw outOfRange(e);
    }
  }

  public static BigDecimal seconds(Duration duration) {
    return BigDecimal.valueOf(duration.toSeconds())
        .add(BigDecimal.valueOf(duration.toNanosPart(), 9));
  }

  static String format(Period period) {
    Period normal = period.normalized();
    StringJoiner text = new StringJoiner(" ").setEmptyValue("0 mons");
    addCount(text, normal.getYears(), "year");
    addCount(text, normal.getMonths(), "mon");
    return text.toString();
  }

  static String format(Duration duration) {
    Duration size = duration.abs();
    StringJoiner text = new StringJoiner(" ").setEmptyValue("00:00:00");
    addCount(text, duration.isNegative() ? -size.toDays() : size.toDays(), "day");
    long clock = size.minusDays(size.toDays()).toNanos();
    if (clock != 0) {
      text.add((duration.isNegative() ? "-" : "") + Datetimes.format(LocalTime.ofNanoOfDay(clock)));
    }
    return text.toString();
  }

  private static void addCount(StringJoiner text, long count, String unit) {
    if (count != 0) {
      text.add(count + " " + unit + (count == 1 ? "" : "s"));
    }
  }

  private static BigDecimal clockSeconds(Matcher part) {
    return amount(part, "hours", 3600)
        .add(amount(part, "minutes", 60))
        .add(amount(part, "seconds", 1));
  }

  private static BigDecimal amount(Matcher part, String group, long factor) {
    String digits = part.group(group);
    return digits == null
        ? BigDecimal.ZERO
        : new BigDecimal(digits).multiply(BigDecimal.valueOf(factor));
  }

  private static int monthsIn(String unit) {
    return switch (unit) {
      case "mon", "mons", "month", "months" -> 1;
      case "quarter", "quarters" -> 3;
      case "y", "yr", "yrs", "year", "years" -> 12;
      case "decade", "decades" -> 120;
      case "century", "centuries" -> 1200;
      case "millennium", "millennia" -> 12_000;
      default -> 0;
    };
  }

  private static BigDecimal secondsIn(String unit, String text) {
    return switch (unit) {
      case "us", "microsecond", "microseconds" -> BigDecimal.valueOf(1, 6);
      case "ms", "millisecond", "milliseconds" -> BigDecimal.valueOf(1, 3);
      case "", "s", "sec", "secs", "second", "seconds" -> BigDecimal.ONE;
      case "m", "min", "mins", "minute", "minutes" -> BigDecimal.valueOf(60);
      case "h", "hr", "hrs", "hour", "hours" -> BigDecimal.valueOf(3600);
      case "d", "day", "days" -> BigDecimal.valueOf(SECONDS_PER_DAY);
      case "w", "week", "weeks" -> BigDecimal.valueOf(7 * SECONDS_PER_DAY);
      default -> throw invalid(text);
    };
  }

  private static RingSqlException invalid(String text) {
    return SqlState.INVALID_DATETIME.error("%s is not a valid INTERVAL", ValueText.excerpt(text));
  }

  private static RingSqlException outOfRange(ArithmeticException cause) {
    return SqlState.DATETIME_OUT_OF_RANGE.error(cause, "The interval is out of range");
  }
}
