package io.ringsql.tools.csv;

import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a time counts, if it is written as a number: units since the start of 1970 in UTC. */
public enum EpochUnit {
  DAYS("86400000"),
  SECONDS("1000"),
  MILLISECONDS("1"),
  MICROSECONDS("0.001"),
  NANOSECONDS("0.000001");

  private static final Pattern COUNT = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?");

  /** Early in the year 5138. A count that passes it is more likely one of a finer unit. */
  private static final BigDecimal LIKELY_MAX_MILLIS = new BigDecimal("1e14");

  private final BigDecimal millis;

  EpochUnit(String millis) {
    this.millis = new BigDecimal(millis);
  }

  static boolean isCount(String text) {
    return COUNT.matcher(text).matches();
  }

  /**
   * Returns the unit to suggest in an error. It is a guess, so it is never used to read a value.
   */
  static EpochUnit likelyFor(String count) {
    BigDecimal size = new BigDecimal(count).abs();
    return Stream.of(values())
        .filter(unit -> size.multiply(unit.millis).compareTo(LIKELY_MAX_MILLIS) < 0)
        .findFirst()
        .orElse(NANOSECONDS);
  }

  /** Digits past milliseconds are dropped, as they are from a time that is spelled out. */
  Instant instant(String count) {
    try {
      return Instant.ofEpochMilli(
          new BigDecimal(count).multiply(millis).setScale(0, RoundingMode.FLOOR).longValueExact());
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          e, "%s %s since 1970 is out of range", count, this);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
