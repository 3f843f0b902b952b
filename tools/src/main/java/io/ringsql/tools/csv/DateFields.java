package io.ringsql.tools.csv;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.collect.Range;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.adapter.type.value.Zones;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ScalarType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates that start with their year or name their month, and others only as the user says. */
final class DateFields {
  private static final int DATE_LENGTH = "2001-01-08".length();
  private static final int MINUTES_LENGTH = "2001-01-08 14:30".length();
  private static final int SECONDS_LENGTH = "2001-01-08 14:30:00".length();
  private static final CharMatcher NOT_DIGIT = CharMatcher.inRange('0', '9').negate();
  private static final Pattern YEAR_FIRST =
      Pattern.compile("([+-]\\d{4,9}|\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)(?![\\d.])");
  private static final Pattern AMBIGUOUS =
      Pattern.compile(
          "\\d\\d?([-/. ])\\d\\d?\\1\\d{4}|\\d\\d?/\\d\\d?/\\d\\d|\\d\\d([-.])\\d\\d\\2\\d\\d");
  private static final Pattern INCOMPLETE =
      Pattern.compile("(?i)(?:0[1-9]|1[0-2])/(?:19|20)\\d\\d|" + NamedMonths.INCOMPLETE);
  private static final Pattern COMPACT =
      Pattern.compile("(19|20)\\d\\d[01]\\d[0-3]\\d(\\d{4}|\\d{6})?");

  /** cqlsh leaves out the zeros before a year under 1000. */
  private static final Pattern CQLSH_SHORT_YEAR =
      Pattern.compile("\\d{1,3}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d{3}[+-]\\d{4}");

  /** The times that every version of Python can spell. */
  private static final Range<Instant> PYTHON_YEARS =
      Range.closedOpen(
          Instant.parse("1900-01-01T00:00:00Z"), Instant.parse("+10000-01-01T00:00:00Z"));

  private static final String BEFORE_TIME = "(?:,?\\h++(?:at\\h++)?|:)";
  private static final Pattern TIME_AFTER_DATE =
      Pattern.compile("^" + BEFORE_TIME + "(?=\\d\\d?\\h?[:AaPp])");

  /** As JavaScript writes an offset: GMT+0100 (CET). */
  private static final Pattern NAMED_OFFSET =
      Pattern.compile("(?:GMT|UTC)([+-][\\d:]++)(?: \\(.*\\))?$");

  private static final Pattern SHARED_ABBREVIATION = Pattern.compile("(?i)(?<![a-z])([ABCI]ST)$");

  private static final String CLOCK = "\\d\\d?:\\d\\d(:\\d\\d([.,]\\d++)?)?(\\h?[AaPp][Mm])?";
  private static final Pattern TIME = Pattern.compile(CLOCK);
  private static final Pattern AFTER_DATE =
      Pattern.compile(
          "([Tt]|"
              + BEFORE_TIME
              + ")"
              + "("
              + CLOCK
              + "|\\d\\d?(:\\d\\d){0,2}\\h?[AaPp]\\.?[Mm]\\.?)"
              + "\\h?(z|\\w++/[\\w/]++|[A-Z]{0,4}+([+-][\\d:]++( \\(.*\\))?)?)");
  private static final Pattern TWELVE_HOUR =
      Pattern.compile("(?i)(?<![\\d:.])(0?[1-9]|1[0-2])(:[\\d:.]++)? ?([AP])\\.?M\\b\\.?");

  private final CsvDialect dialect;
  private final @Nullable DateFormat format;
  private final ZoneId zone;

  DateFields(CsvDialect dialect, ZoneId zone) {
    this.dialect = dialect;
    this.format = dialect.dateFormat();
    this.zone = zone;
  }

  /** Returns the type that text has the look of, even if it is ambiguous or no day that exists. */
  static @Nullable ScalarType typeOf(String field, @Nullable DateFormat format) {
    if (format != null && format.fits(field)) {
      return format.hasTime() || field.contains(":") ? ScalarType.TIMESTAMP : ScalarType.DATE;
    }
    if (NOT_DIGIT.countIn(field) < 2 && !field.contains("/") && !field.contains(":")) {
      // Most fields are numbers, which need not be tried against each form.
      return null;
    }
    String text = requireNonNullElse(NamedMonths.toIso(field), field);
    for (Pattern form : List.of(YEAR_FIRST, AMBIGUOUS, INCOMPLETE)) {
      Matcher date = form.matcher(text);
      if (date.matches()) {
        return ScalarType.DATE;
      } else if (date.lookingAt() && AFTER_DATE.matcher(text.substring(date.end())).matches()) {
        return ScalarType.TIMESTAMP;
      }
    }
    return TIME.matcher(text).matches() ? ScalarType.TIME : null;
  }

  Object timestamp(String text) {
    LocalDateTime plain = format == null ? plain(text) : null;
    if (plain != null) {
      return Zones.resolve(plain, zone).toInstant();
    }
    EpochUnit unit = unitOf(text, EpochUnit.MILLISECONDS);
    return unit != null
        ? unit.instant(text)
        : Conversions.toStored(iso(text), ScalarType.TIMESTAMP, zone);
  }

  Object date(String text) {
    LocalDateTime plain = format == null && text.length() == DATE_LENGTH ? plain(text) : null;
    if (plain != null) {
      return plain.toLocalDate();
    }
    // A file may have compact dates such as 20010108 beside its epoch times.
    boolean compact = format != null && COMPACT.matcher(text).matches();
    EpochUnit unit = compact ? null : unitOf(text, EpochUnit.DAYS);
    String iso = unit == null ? iso(text) : ValueText.format(unit.instant(text), ZoneOffset.UTC);
    Object date = Conversions.toStored(iso, ScalarType.DATE, ZoneOffset.UTC);
    if (iso.contains(":")
        && !Conversions.convert(iso, LocalTime.class, ZoneOffset.UTC).equals(LocalTime.MIDNIGHT)) {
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

  /**
   * Returns what text counts, if it is an epoch time. cqlsh writes one, of the unit {@code
   * ofCqlsh}, where Python has no such year.
   */
  private @Nullable EpochUnit unitOf(String text, EpochUnit ofCqlsh) {
    if (!EpochUnit.isCount(text)) {
      return null;
    } else if (dialect.epoch() != null
        || !dialect.producer().isCqlsh()
        || COMPACT.matcher(text).matches()) {
      return dialect.epoch();
    }
    return PYTHON_YEARS.contains(ofCqlsh.instant(text)) ? null : ofCqlsh;
  }

  private String iso(String field) {
    boolean yearFirst = YEAR_FIRST.matcher(field).lookingAt();
    if (format != null && (!yearFirst || format.startsWithYear()) && format.fits(field)) {
      return format.toIso(field, DateFields::afterDate);
    }
    String text = yearFirst ? field : requireNonNullElse(NamedMonths.toIso(field), field);
    if (dialect.producer().isCqlsh() && CQLSH_SHORT_YEAR.matcher(text).matches()) {
      text = "0".repeat("2001".length() - text.indexOf('-')) + text;
    }
    Matcher date = YEAR_FIRST.matcher(text);
    if (!date.lookingAt()) {
      throw format == null || (EpochUnit.isCount(text) && !COMPACT.matcher(text).matches())
          ? SqlState.INVALID_DATETIME.error("%s %s", ValueText.excerpt(text), advice(text))
          : format.mismatch(text, "");
    }
    return date.group(1)
        + "-"
        + date.group(3)
        + "-"
        + date.group(4)
        + afterDate(text.substring(date.end()));
  }

  private static String advice(String text) {
    Matcher incomplete = INCOMPLETE.matcher(text);
    if (COMPACT.matcher(text).matches()) {
      return "is a number. Give --date-format "
          + "yyyyMMddHHmmss".substring(0, text.length())
          + " if that is its form, or --epoch with a unit if it counts from 1970";
    } else if (EpochUnit.isCount(text)) {
      EpochUnit unit = EpochUnit.likelyFor(text);
      return String.format(
          "is a number. If it counts %s since 1970, and so means %s, give --epoch %1$s. The units are %s%s",
          unit,
          unit.instant(text),
          Joiner.on(", ").join(EpochUnit.values()),
          unit == EpochUnit.DAYS
              ? ". A spreadsheet counts from another year: have it save the column as dates"
              : "");
    } else if (CQLSH_SHORT_YEAR.matcher(text).matches()) {
      return "has a short year. Give " + Producer.CQLSH.advice() + ", or else --date-format";
    } else if (incomplete.lookingAt()) {
      return "lacks its day or its century. Say how to read it, as with "
          + DateFormat.optionsFor(incomplete.group());
    }
    return "is not a date that starts with its year, as 2001-01-08 does. Say how to read it with --date-format, such as dd/MM/yyyy or MM/dd/yyyy";
  }

  private static String afterDate(String text) {
    Matcher shared = SHARED_ABBREVIATION.matcher(text);
    if (shared.find()) {
      throw SqlState.INVALID_DATETIME.error(
          "%s names several time zones. Write the offset in its place, as in +05:30",
          shared.group(1));
    }
    return NAMED_OFFSET
        .matcher(clock(TIME_AFTER_DATE.matcher(text).replaceFirst(" ")))
        .replaceFirst("$1");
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
                    + requireNonNullElse(time.group(2), ":00"));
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
