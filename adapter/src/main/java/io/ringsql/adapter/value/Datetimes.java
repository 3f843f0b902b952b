package io.ringsql.adapter.value;

import io.ringsql.storage.error.SqlState;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes dates, times and timestamps. Text without a zone is in UTC. */
public final class Datetimes {
  private static final String DATE = "(?<year>[+-]?\\d{4,9})-(?<month>\\d\\d?)-(?<day>\\d\\d?)";
  private static final String TIME =
      "(?<hour>\\d\\d?):(?<minute>\\d\\d?)(:(?<second>\\d\\d?)(\\.(?<fraction>\\d*+))?)?";
  private static final String ZONE = "(?<zone>[+-]\\d\\d?(:?\\d\\d){0,2}|[A-Za-z][\\w/+-]*+)";
  private static final Pattern TIME_PATTERN = Pattern.compile(TIME);
  private static final Pattern TIMESTAMP_PATTERN =
      Pattern.compile(DATE + "(([Tt]| ++)" + TIME + ")? *+" + ZONE + "?");
  private static final Instant EARLIEST = Instant.ofEpochMilli(Long.MIN_VALUE);
  private static final Instant LATEST = Instant.ofEpochMilli(Long.MAX_VALUE);

  private Datetimes() {}

  /** Returns an instant as a TIMESTAMP holds it: whole milliseconds that fit 64 bits. */
  public static Instant timestamp(Instant instant) {
    if (instant.isBefore(EARLIEST) || instant.isAfter(LATEST)) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error("%s is out of range for TIMESTAMP", instant);
    }
    return instant.truncatedTo(ChronoUnit.MILLIS);
  }

  public static Instant timestamp(LocalDateTime utc) {
    return timestamp(utc.toInstant(ZoneOffset.UTC));
  }

  /** Returns a date, if its day number fits the 32 bits of a DATE. */
  public static LocalDate date(LocalDate date) {
    if (date.toEpochDay() != (int) date.toEpochDay()) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error("%s is out of range for DATE", date);
    }
    return date;
  }

  public static LocalDateTime inUtc(Instant instant) {
    return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  /** Reads a date, ignoring any time after it. */
  static LocalDate parseDate(String text) {
    return date(parse(text, TIMESTAMP_PATTERN, "DATE", parts -> dateTime(parts).toLocalDate()));
  }

  static LocalTime parseTime(String text) {
    Pattern pattern = text.indexOf('-') < 0 ? TIME_PATTERN : TIMESTAMP_PATTERN;
    return parse(text, pattern, "TIME", Datetimes::time);
  }

  static Instant parseTimestamp(String text) {
    Instant instant =
        parse(
            text,
            TIMESTAMP_PATTERN,
            "TIMESTAMP",
            parts -> dateTime(parts).atZone(zone(parts)).toInstant());
    return timestamp(instant);
  }

  static String format(Instant instant) {
    LocalDateTime utc = inUtc(instant);
    return utc.toLocalDate() + " " + format(utc.toLocalTime());
  }

  static String format(LocalTime time) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  private static <T> T parse(
      String text, Pattern pattern, String type, Function<Matcher, T> reader) {
    Matcher parts = pattern.matcher(text.strip());
    if (!parts.matches()) {
      throw SqlState.INVALID_DATETIME.error("%s is not a valid %s", ValueText.excerpt(text), type);
    }
    try {
      return reader.apply(parts);
    } catch (DateTimeException e) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          e, "%s is not a valid %s: %s", ValueText.excerpt(text), type, e.getMessage());
    }
  }

  private static LocalDateTime dateTime(Matcher parts) {
    // A date is read as written, but what follows it must still make sense.
    zone(parts);
    return LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"))
        .atTime(time(parts));
  }

  private static LocalTime time(Matcher parts) {
    String fraction = Objects.requireNonNullElse(parts.group("fraction"), "");
    int nanoseconds = Integer.parseInt((fraction + "000000000").substring(0, 9));
    return LocalTime.of(
        number(parts, "hour"), number(parts, "minute"), number(parts, "second"), nanoseconds);
  }

  private static ZoneId zone(Matcher parts) {
    String zone = parts.group("zone");
    if (zone == null || zone.equalsIgnoreCase("Z") || zone.equalsIgnoreCase("UTC")) {
      return ZoneOffset.UTC;
    }
    return ZoneId.of(zone.replaceFirst("^([+-])(\\d:)", "$10$2"));
  }

  private static int number(Matcher parts, String name) {
    String digits = parts.group(name);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
