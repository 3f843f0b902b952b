package io.ringsql.server.postgres.value;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.Instant;
import java.time.LocalDate;

/** PostgreSQL's counts of days and microseconds since the year 2000, and their ranges. */
final class PgEpoch {
  private static final long DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long SECOND = DAY * 86_400;
  private static final long FIRST_DAY = LocalDate.of(-4713, 11, 24).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(5_874_897, 12, 31).toEpochDay();
  private static final long FIRST_SECOND = FIRST_DAY * 86_400;
  private static final long END_SECOND = LocalDate.of(294_277, 1, 1).toEpochDay() * 86_400;

  private PgEpoch() {}

  static int days(LocalDate date) {
    check(date);
    return (int) (date.toEpochDay() - DAY);
  }

  static long micros(Instant instant) {
    check(instant);
    return (instant.getEpochSecond() - SECOND) * 1_000_000 + instant.getNano() / 1000;
  }

  static LocalDate date(int days) {
    if (days == Integer.MIN_VALUE || days == Integer.MAX_VALUE) {
      throw infinite();
    }
    LocalDate date = LocalDate.ofEpochDay(DAY + days);
    check(date);
    return date;
  }

  static Instant instant(long micros) {
    if (micros == Long.MIN_VALUE || micros == Long.MAX_VALUE) {
      throw infinite();
    }
    Instant instant = Instant.ofEpochSecond(SECOND + micros / 1_000_000, micros % 1_000_000 * 1000);
    check(instant);
    return instant;
  }

  static void check(LocalDate date) {
    long day = date.toEpochDay();
    if (day < FIRST_DAY || day > LAST_DAY) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          "%s is out of range for PostgreSQL's dates, which go from 4714 BC to the year 5874897. Cast it to text",
          date);
    }
  }

  static void check(Instant instant) {
    if (instant.getEpochSecond() < FIRST_SECOND || instant.getEpochSecond() >= END_SECOND) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          "%s is out of range for PostgreSQL's timestamps, which go from 4714 BC to the year 294276. Cast it to text",
          instant);
    }
  }

  static RingSqlException infinite() {
    return SqlState.DATETIME_OUT_OF_RANGE.error("A date or a timestamp cannot be infinite");
  }
}
