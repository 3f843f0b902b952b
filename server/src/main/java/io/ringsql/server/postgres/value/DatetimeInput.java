package io.ringsql.server.postgres.value;

import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.adapter.type.value.Zones;
import io.ringsql.storage.error.SqlState;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text of dates and times. It adds to our literals what PostgreSQL's clients send: the
 * era, and an offset where the type has no use for one.
 */
final class DatetimeInput {
  private static final Pattern ERA =
      Pattern.compile("(?is)\\s*+(\\d{1,8})(-.*?) ?(BC|AD)((?: .*)?)");
  private static final Pattern INFINITY = Pattern.compile("(?i)\\s*+[+-]?infinity\\s*+");
  private static final Pattern OFFSET_AFTER_TIME =
      Pattern.compile("(?i)(?<=:\\d\\d)(\\.\\d*+)? ?(?:z|[+-]\\d\\d?(?::?\\d\\d){0,2})\\s*+$");
  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int SECONDS_LENGTH = "2000-01-01 00:00:00".length();

  private DatetimeInput() {}

  static Object date(String text) {
    LocalDate plain = text.length() == DATE_LENGTH ? plainDate(text) : null;
    return plain != null
        ? plain
        : Conversions.convert(literal(text), LocalDate.class, ZoneOffset.UTC);
  }

  static Object time(String text) {
    return Conversions.convert(withoutOffset(literal(text)), LocalTime.class, ZoneOffset.UTC);
  }

  static Object timestamp(String text, ZoneId zone) {
    String literal = withoutOffset(literal(text));
    return literal.indexOf(':') < 0
        ? ((LocalDate) date(literal)).atStartOfDay()
        : Conversions.convert(literal, LocalDateTime.class, zone);
  }

  static Object instant(String text, ZoneId zone) {
    Instant plain = plainInstant(text, zone);
    return plain != null ? plain : Conversions.convert(literal(text), Instant.class, zone);
  }

  private static String literal(String text) {
    if (INFINITY.matcher(text).matches()) {
      throw PgEpoch.infinite();
    }
    Matcher era = ERA.matcher(text);
    if (!era.matches()) {
      return text;
    }
    int year = Integer.parseInt(era.group(1));
    if (year == 0) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          "%s is not valid: an era has no year 0", ValueText.excerpt(text));
    }
    return String.format(
        Locale.ROOT,
        "%+05d%s%s",
        era.group(3).equalsIgnoreCase("BC") ? 1 - year : year,
        era.group(2),
        era.group(4));
  }

  private static String withoutOffset(String text) {
    return OFFSET_AFTER_TIME.matcher(text).replaceFirst("$1");
  }

  /** Reads the forms that fill most files, without a pattern. Any other text gives null. */
  private static @Nullable Instant plainInstant(String text, ZoneId zone) {
    LocalDate date = text.length() >= SECONDS_LENGTH ? plainDate(text) : null;
    if (date == null
        || (text.charAt(10) != ' ' && text.charAt(10) != 'T')
        || text.charAt(13) != ':'
        || text.charAt(16) != ':') {
      return null;
    }
    int hour = number(text, 11, 13);
    int minute = number(text, 14, 16);
    int second = number(text, 17, 19);
    if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
      return null;
    }
    int end = SECONDS_LENGTH;
    int millis = 0;
    if (text.startsWith(".", end)) {
      end++;
      for (int unit = 100; end < text.length() && number(text, end, end + 1) >= 0; unit /= 10) {
        millis += unit * (text.charAt(end++) - '0');
      }
    }
    LocalDateTime shown = date.atTime(hour, minute, second, millis * 1_000_000);
    return switch (text.substring(end)) {
      case "" -> Zones.resolve(shown, zone).toInstant();
      case "Z", "+00", "+00:00" -> shown.toInstant(ZoneOffset.UTC);
      default -> null;
    };
  }

  private static @Nullable LocalDate plainDate(String text) {
    int year = number(text, 0, 4);
    int month = number(text, 5, 7);
    int day = number(text, 8, 10);
    boolean isValid =
        text.charAt(4) == '-'
            && text.charAt(7) == '-'
            && year > 0
            && month > 0
            && month <= 12
            && day > 0
            && day <= Month.of(month).length(Year.isLeap(year));
    return isValid ? LocalDate.of(year, month, day) : null;
  }

  /** Returns -1 unless all the characters are digits. */
  private static int number(String text, int start, int end) {
    int number = 0;
    for (int i = start; i < end; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      number = number * 10 + digit;
    }
    return number;
  }
}
