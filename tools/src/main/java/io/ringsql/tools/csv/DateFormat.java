package io.ringsql.tools.csv;

import com.google.common.base.CharMatcher;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pattern that the user gives for dates, such as {@code dd/MM/yyyy}. */
public final class DateFormat {
  private static final Pattern SHORT_YEAR = Pattern.compile("(?<![yu])(yy|uu)(?![yu])");
  private static final int FIRST_FULL_YEAR = 1000;

  private final String pattern;
  private final DateTimeFormatter formatter;

  /** A year of two digits is one of the hundred from {@code firstYear}. */
  public DateFormat(String pattern, @Nullable Integer firstYear) {
    this.pattern = pattern;
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
    Matcher shortYear = SHORT_YEAR.matcher(pattern);
    try {
      if (!shortYear.find()) {
        builder.appendPattern(pattern);
      } else if (firstYear == null) {
        throw SqlState.INVALID_ARGUMENT.error(
            "--date-format %s leaves the century open. Give the earliest year that the file can hold, as in --first-year 1950",
            pattern);
      } else {
        builder
            .appendPattern(pattern.substring(0, shortYear.start()))
            .appendValueReduced(ChronoField.YEAR, 2, 2, firstYear)
            .appendPattern(pattern.substring(shortYear.end()));
      }
    } catch (IllegalArgumentException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          e, "--date-format %s is not a pattern such as dd/MM/yyyy: %s", pattern, e.getMessage());
    }
    if (CharMatcher.anyOf("dDeEFc").matchesNoneOf(pattern)) {
      builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
    }
    this.formatter =
        builder
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
  }

  /** Returns options that read a date which has two digits for its year, or no day. */
  static String optionsFor(String date) {
    String pattern =
        date.replaceFirst("\\p{Alpha}++", "MMM")
            .replaceFirst("^\\d\\d(?=/\\d{4})", "MM")
            .replaceFirst("\\d{4}", "yyyy")
            .replaceFirst("\\d\\d$", "yy")
            .replaceFirst("\\d++", "dd");
    return "--date-format '" + pattern + (pattern.contains("yyyy") ? "'" : "' --first-year 1950");
  }

  /** Says whether an ISO date could be mistaken for one of this pattern's. */
  boolean startsWithYear() {
    return pattern.startsWith("y") || pattern.startsWith("u");
  }

  boolean hasTime() {
    return CharMatcher.anyOf("Hhk").matchesAnyOf(pattern);
  }

  /** Says whether text starts as the pattern says, even if it is no date that exists. */
  boolean fits(String text) {
    return formatter.parseUnresolved(text, new ParsePosition(0)) != null;
  }

  /**
   * Respells text as ISO. What follows the pattern, such as a time of day, goes through {@code
   * afterDate}.
   */
  String toIso(String text, UnaryOperator<String> afterDate) {
    ParsePosition end = new ParsePosition(0);
    TemporalAccessor parsed;
    try {
      parsed = formatter.parse(text, end);
    } catch (DateTimeException e) {
      throw mismatch(text, "");
    }
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    ZoneId zone = parsed.query(TemporalQueries.zone());
    String rest = text.substring(end.getIndex());
    if (date == null) {
      throw mismatch(text, ", which needs yyyy, MM and dd");
    } else if (date.getYear() < FIRST_FULL_YEAR) {
      throw mismatch(text, ". A year of two digits needs yy and --first-year");
    } else if (time == null
        && (parsed.isSupported(ChronoField.HOUR_OF_AMPM)
            || parsed.isSupported(ChronoField.MINUTE_OF_HOUR))) {
      throw mismatch(text, ", which needs HH for the hour, or hh with a for AM and PM");
    }
    return date
        + afterDate.apply(
            (time == null ? "" : " " + time) + rest + (zone == null ? "" : " " + zone));
  }

  RingSqlException mismatch(String text, String advice) {
    return SqlState.INVALID_DATETIME.error(
        "%s does not fit --date-format %s%s", ValueText.excerpt(text), pattern, advice);
  }
}
