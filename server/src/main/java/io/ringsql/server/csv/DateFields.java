package io.ringsql.server.csv;

import com.google.common.base.CharMatcher;
import io.ringsql.adapter.value.Conversions;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ScalarType;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates that start with their year, and others only by the user's pattern. */
final class DateFields {
  private static final int DATE_LENGTH = "2001-01-08".length();
  private static final int MINUTES_LENGTH = "2001-01-08 14:30".length();
  private static final int SECONDS_LENGTH = "2001-01-08 14:30:00".length();
  private static final Pattern YEAR_FIRST =
      Pattern.compile("([+-]\\d{4,9}|\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)(?![\\d.])");
  private static final String MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
  private static final Pattern MONTH_NAMED =
      Pattern.compile("(?i)(\\d\\d?)[- ](" + MONTHS + ")[- ](\\d{4})\\b");
  private static final Pattern YEAR_LAST =
      Pattern.compile(
          "(?i)\\d\\d?([-/. ])(\\d\\d?|"
              + MONTHS
              + ")\\1\\d{4}"
              + "|\\d\\d?/\\d\\d?/\\d\\d|\\d\\d([-.])\\d\\d\\3\\d\\d|\\d\\d?[- ]("
              + MONTHS
              + ")[- ]\\d\\d");
  private static final String CLOCK = "\\d\\d?:\\d\\d(:\\d\\d([.,]\\d++)?)?(\\h?[AaPp][Mm])?";
  private static final Pattern TIME = Pattern.compile(CLOCK);
  private static final Pattern AFTER_DATE =
      Pattern.compile("([Tt]|\\h++)" + CLOCK + "\\h?([Zz]|UTC|GMT|[+-][\\d:]++|\\w++/[\\w/]++)?");
  private static final Pattern TWELVE_HOUR =
      Pattern.compile("(?i)(?<![\\d:])(0?[1-9]|1[0-2])(:[\\d:.]++) ?([AP])M\\b");

  private final @Nullable DateFormat format;

  DateFields(@Nullable DateFormat format) {
    this.format = format;
  }

  /** Returns the type that text has the look of, even if it is ambiguous or no day that exists. */
  @Nullable ScalarType typeOf(String text) {
    if (format != null && format.fits(text)) {
      return format.hasTime() || text.contains(":") ? ScalarType.TIMESTAMP : ScalarType.DATE;
    }
    Matcher date = YEAR_FIRST.matcher(text);
    if (!date.lookingAt() && !startsWithYearLast(date, text)) {
      return TIME.matcher(text).matches() ? ScalarType.TIME : null;
    } else if (date.end() == text.length()) {
      return ScalarType.DATE;
    }
    return AFTER_DATE.matcher(text.substring(date.end())).matches() ? ScalarType.TIMESTAMP : null;
  }

  private static boolean startsWithYearLast(Matcher date, String text) {
    return date.usePattern(YEAR_LAST).reset(text).lookingAt();
  }

  Object timestamp(String text) {
    LocalDateTime plain = format == null ? plain(text) : null;
    return plain == null
        ? Conversions.toStored(iso(text), ScalarType.TIMESTAMP, ZoneOffset.UTC)
        : plain.toInstant(ZoneOffset.UTC);
  }

  Object date(String text) {
    LocalDateTime plain = format == null && text.length() == DATE_LENGTH ? plain(text) : null;
    if (plain != null) {
      return plain.toLocalDate();
    }
    String iso = iso(text);
    Object date = Conversions.toStored(iso, ScalarType.DATE, ZoneOffset.UTC);
    if (!Conversions.convert(iso, LocalTime.class, ZoneOffset.UTC).equals(LocalTime.MIDNIGHT)) {
      throw SqlState.INVALID_DATETIME.error(
          "%s has a time of day, which a DATE would lose", ValueText.excerpt(text));
    }
    return date;
  }

  static Object time(String text) {
    if (text.indexOf('-') >= 0) {
      throw SqlState.INVALID_DATETIME.error(
          "%s is not a TIME, which has no date or offset", ValueText.excerpt(text));
    }
    return Conversions.toStored(clock(text), ScalarType.TIME, ZoneOffset.UTC);
  }

  private String iso(String text) {
    Matcher date = YEAR_FIRST.matcher(text);
    boolean yearFirst = date.lookingAt();
    if (format != null && (!yearFirst || (format.startsWithYear() && format.fits(text)))) {
      return clock(format.toIso(text));
    } else if (!yearFirst) {
      Matcher named = MONTH_NAMED.matcher(text);
      if (named.lookingAt()) {
        int month = MONTHS.indexOf(named.group(2).toLowerCase(Locale.ROOT)) / "jan|".length() + 1;
        return named.group(3)
            + "-"
            + month
            + "-"
            + named.group(1)
            + clock(text.substring(named.end()));
      }
      throw SqlState.INVALID_DATETIME.error(
          "%s is not a date that starts with its year, as 2001-01-08 does. Say how to read it with --date-format, such as dd/MM/yyyy or MM/dd/yyyy",
          ValueText.excerpt(text));
    }
    return date.group(1)
        + "-"
        + date.group(3)
        + "-"
        + date.group(4)
        + clock(text.substring(date.end()));
  }

  /** Respells any time of day in the text with 24 hours, plain spaces and a decimal point. */
  private static String clock(String text) {
    String plain = CharMatcher.whitespace().replaceFrom(text, ' ').replace(',', '.');
    return TWELVE_HOUR
        .matcher(plain)
        .replaceFirst(
            time ->
                (Integer.parseInt(time.group(1)) % 12
                        + (time.group(3).equalsIgnoreCase("P") ? 12 : 0))
                    + time.group(2));
  }

  /** Reads the commonest spellings quickly, and gives null for the rest. */
  private static @Nullable LocalDateTime plain(String text) {
    int length = text.length();
    if (length != DATE_LENGTH && length != MINUTES_LENGTH && length != SECONDS_LENGTH) {
      return null;
    }
    for (int i = 0; i < length; i++) {
      char expected = "0000-00-00 00:00:00".charAt(i);
      char c = text.charAt(i);
      if (expected == '0' ? c < '0' || c > '9' : c != expected && !(expected == ' ' && c == 'T')) {
        return null;
      }
    }
    try {
      return LocalDateTime.of(
          100 * pair(text, 0) + pair(text, 2),
          pair(text, 5),
          pair(text, 8),
          pair(text, 11),
          pair(text, 14),
          pair(text, 17));
    } catch (DateTimeException leftForTheCastToExplain) {
      return null;
    }
  }

  private static int pair(String text, int at) {
    return at < text.length() ? 10 * (text.charAt(at) - '0') + (text.charAt(at + 1) - '0') : 0;
  }
}
