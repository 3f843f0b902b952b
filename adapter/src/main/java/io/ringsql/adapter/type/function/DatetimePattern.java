package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.DATE;
import static io.ringsql.adapter.type.function.Type.TEXT;
import static io.ringsql.adapter.type.function.Type.TIME;
import static io.ringsql.adapter.type.function.Type.TIMESTAMP;
import static io.ringsql.adapter.type.function.Type.TIMESTAMPTZ;

import com.google.common.collect.Comparators;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.adapter.type.value.Zones;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's templates for TO_CHAR, TO_DATE and TO_TIMESTAMP, as {@code java.time} formats. */
public final class DatetimePattern {
  /** Every pattern that PostgreSQL has, so that none is taken for text. Longer ones come first. */
  private static final String FIELDS =
      "IYYY|IYY|IY|IDDD|IW|ID|Y,YYY|YYYY|YYY|YY|MONTH|MON|MM|MI|MS|US|FF[1-6]|DAY|DY|DDD|DD|"
          + "HH24|HH12|HH|SSSSS?|SS|[AP]M|[AP]\\.M\\.|TZH:?TZM|TZH|TZM|TZ|OF|WW|CC|RM|AD|BC|A\\.D\\.|B\\.C\\.|FX|[DIJQWY]";

  private static final Pattern ITEM =
      Pattern.compile(
          "\\\\(?<quote>\")|\"(?<quoted>(?:\\\\.|[^\"])*+)\"?|(?<compact>FM|TM)?(?<field>"
              + FIELDS
              + ")(?<ordinal>TH)?|(?s:.)",
          Pattern.CASE_INSENSITIVE);
  private static final int MAX_DIGITS = 19;
  private static final int MAX_NAME_LENGTH = 9;
  private static final int MAX_TEMPLATE_LENGTH = 1000;
  private static final PatternCache<DateTimeFormatter> WRITERS =
      new PatternCache<>(
          (template, zoneName) -> new DatetimePattern(false, zoneName).compile(template));
  private static final PatternCache<DateTimeFormatter> READERS =
      new PatternCache<>((template, options) -> new DatetimePattern(true, "").compile(template));

  private final DateTimeFormatterBuilder format =
      new DateTimeFormatterBuilder().parseCaseInsensitive();
  private final boolean forReading;

  /** What TZ shows. The names of {@code java.time} are not those of PostgreSQL. */
  private final String zoneName;

  private DatetimePattern(boolean forReading, String zoneName) {
    this.zoneName = zoneName;
    this.forReading = forReading;
  }

  static void define(LibraryBuilder library) {
    library.add("TO_CHAR", TIMESTAMPTZ, TEXT, TEXT, DatetimePattern::write);
    library.add("TO_CHAR", TIMESTAMP, TEXT, TEXT, DatetimePattern::writeZoneless);
    library.add(
        "TO_CHAR", TIME, TEXT, TEXT, (time, template) -> writeWithoutDate(time, time, template));
    library.add(
        "TO_CHAR",
        Type.INTERVAL,
        TEXT,
        TEXT,
        (interval, template) -> writeWithoutDate(interval, new IntervalParts(interval), template));
    for (Type<ZonedDateTime> type : Type.CALENDAR) {
      library.add("DAYNAME", type, TEXT, value -> write(value, "FMDay"));
      library.add("MONTHNAME", type, TEXT, value -> write(value, "FMMonth"));
    }
    library.add(
        "TO_DATE",
        TEXT,
        TEXT,
        DATE,
        (text, template) -> read(text, template, ZoneOffset.UTC).toLocalDate());
    library.add(
        "TO_TIMESTAMP",
        List.of(TEXT, TEXT),
        TIMESTAMPTZ,
        (values, execution) ->
            TIMESTAMPTZ.write(read(TEXT.cast(values[0]), TEXT.cast(values[1]), execution.zone())));
  }

  /** Returns the shortest period that a template shows, unless it shows seconds or a zone. */
  public static Optional<DatetimeField> finestUnit(String template) {
    DatetimeField finest = DatetimeField.YEAR;
    for (Matcher item = ITEM.matcher(template); item.find(); ) {
      String field = Objects.requireNonNullElse(item.group("field"), "Y").toUpperCase(Locale.ROOT);
      DatetimeField unit =
          switch (field) {
            case "YYYY", "YYY", "YY", "Y" -> DatetimeField.YEAR;
            case "Q" -> DatetimeField.QUARTER;
            case "MONTH", "MON", "MM" -> DatetimeField.MONTH;
            case "IYYY", "IW", "WW", "W", "DAY", "DY", "DDD", "DD", "D", "ID", "J" ->
                DatetimeField.DAY;
            case "HH24", "HH12", "HH", "AM", "PM" -> DatetimeField.HOUR;
            case "MI" -> DatetimeField.MINUTE;
            default -> null;
          };
      if (unit == null) {
        return Optional.empty();
      }
      finest = Comparators.max(finest, unit);
    }
    return Optional.of(finest);
  }

  private static String write(ZonedDateTime value, String template) {
    boolean showsZone = template.contains("TZ") || template.contains("tz");
    return WRITERS.get(template, showsZone ? Zones.abbreviation(value) : "").format(value);
  }

  private static String writeZoneless(ZonedDateTime value, String template) {
    return WRITERS.get(template, "").format(value);
  }

  private static String writeWithoutDate(Object value, TemporalAccessor fields, String template) {
    try {
      return WRITERS.get(template, "").format(fields);
    } catch (DateTimeException e) {
      throw SqlState.INVALID_DATETIME.error(
          e,
          "The template %s does not fit %s",
          ValueText.excerpt(template),
          ValueText.excerpt(value));
    }
  }

  private static ZonedDateTime read(String text, String template, ZoneId zone) {
    try {
      TemporalAccessor fields = READERS.get(template, "").parse(text.strip());
      int hour = get(fields, ChronoField.HOUR_OF_DAY, get(fields, ChronoField.HOUR_OF_AMPM, 0));
      LocalDateTime shown =
          LocalDateTime.of(
              get(fields, ChronoField.YEAR, 1),
              get(fields, ChronoField.MONTH_OF_YEAR, 1),
              get(fields, ChronoField.DAY_OF_MONTH, 1),
              hour,
              get(fields, ChronoField.MINUTE_OF_HOUR, 0),
              get(fields, ChronoField.SECOND_OF_MINUTE, 0),
              get(fields, ChronoField.NANO_OF_SECOND, 0));
      return Zones.resolve(
          shown, Objects.requireNonNullElse(fields.query(TemporalQueries.zone()), zone));
    } catch (DateTimeException e) {
      throw SqlState.INVALID_DATETIME.error(
          e, "%s is not a valid %s", ValueText.excerpt(text), ValueText.excerpt(template));
    }
  }

  private static int get(TemporalAccessor fields, ChronoField field, int absent) {
    return fields.isSupported(field) ? fields.get(field) : absent;
  }

  private DateTimeFormatter compile(String template) {
    if (template.length() > MAX_TEMPLATE_LENGTH) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "Over the limit of %,d characters for a template", MAX_TEMPLATE_LENGTH);
    }
    Matcher item = ITEM.matcher(template);
    while (item.find()) {
      String field = item.group("field");
      if (item.group("quoted") != null) {
        format.appendLiteral(item.group("quoted").replaceAll("\\\\(.)", "$1"));
      } else if (field == null) {
        format.appendLiteral(Objects.requireNonNullElse(item.group("quote"), item.group()));
      } else if (item.group("ordinal") != null) {
        throw unsupported(item.group());
      } else {
        // Fields that touch can be told apart only by their widths.
        boolean touches =
            item.end() < template.length() && Character.isLetter(template.charAt(item.end()));
        boolean follows =
            item.start() > 0 && Character.isLetterOrDigit(template.charAt(item.start() - 1));
        append(field, forReading ? !touches && !follows : item.group("compact") != null);
      }
    }
    return format.toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
  }

  private void append(String field, boolean compact) {
    String name = field.toUpperCase(Locale.ROOT);
    if (forReading && name.matches("I.*|Y|YYY|WW?|Q|J|D|TZ")) {
      throw unsupported(field);
    }
    switch (name) {
      case "YYYY" -> format.appendValue(ChronoField.YEAR, compact ? 1 : 4, 10, SignStyle.NORMAL);
      case "IYYY" ->
          format.appendValue(IsoFields.WEEK_BASED_YEAR, compact ? 1 : 4, 10, SignStyle.NORMAL);
      case "YYY", "YY", "Y" -> lastDigits(ChronoField.YEAR, name.length(), compact);
      case "IYY", "IY", "I" -> lastDigits(IsoFields.WEEK_BASED_YEAR, name.length(), compact);
      case "Q" -> number(IsoFields.QUARTER_OF_YEAR, 1, compact);
      case "MM" -> number(ChronoField.MONTH_OF_YEAR, 2, compact);
      case "IW" -> number(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2, compact);
      case "WW" -> number(ChronoField.ALIGNED_WEEK_OF_YEAR, 2, compact);
      case "W" -> number(ChronoField.ALIGNED_WEEK_OF_MONTH, 1, compact);
      case "DDD" -> number(ChronoField.DAY_OF_YEAR, 3, compact);
      case "DD" -> number(ChronoField.DAY_OF_MONTH, 2, compact);
      case "D" -> number(WeekFields.SUNDAY_START.dayOfWeek(), 1, compact);
      case "ID" -> number(ChronoField.DAY_OF_WEEK, 1, compact);
      case "J" -> format.appendValue(JulianFields.JULIAN_DAY);
      case "HH24" -> number(ChronoField.HOUR_OF_DAY, 2, compact);
      case "HH", "HH12" -> number(ChronoField.CLOCK_HOUR_OF_AMPM, 2, compact);
      case "MI" -> number(ChronoField.MINUTE_OF_HOUR, 2, compact);
      case "SS" -> number(ChronoField.SECOND_OF_MINUTE, 2, compact);
      case "SSSS", "SSSSS" -> format.appendValue(ChronoField.SECOND_OF_DAY);
      case "MS" -> fraction(3);
      case "US" -> fraction(6);
      case "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" -> fraction(name.charAt(2) - '0');
      case "MONTH", "MON" ->
          names(ChronoField.MONTH_OF_YEAR, Month.values(), field, name.equals("MON"), compact);
      case "DAY", "DY" ->
          names(ChronoField.DAY_OF_WEEK, DayOfWeek.values(), field, name.equals("DY"), compact);
      case "AM", "PM", "A.M.", "P.M." ->
          format.appendText(
              ChronoField.AMPM_OF_DAY,
              Map.of(
                  0L,
                  inCaseOf(field, "A" + name.substring(1)),
                  1L,
                  inCaseOf(field, "P" + name.substring(1))));
      case "TZH:TZM" -> format.appendOffset("+HH:MM", "+00:00");
      case "TZHTZM" -> format.appendOffset("+HHMM", "+0000");
      case "TZH" -> format.appendOffset("+HH", "+00");
      case "OF" -> format.appendOffset("+HH:mm", "+00");
      case "TZ" ->
          format.appendLiteral(field.equals("tz") ? zoneName.toLowerCase(Locale.ROOT) : zoneName);
      default -> throw unsupported(field);
    }
  }

  private void number(TemporalField field, int width, boolean compact) {
    // An interval's hours can be many, or negative.
    format.appendValue(
        field,
        compact ? 1 : width,
        forReading ? width : MAX_DIGITS,
        forReading ? SignStyle.NOT_NEGATIVE : SignStyle.NORMAL);
  }

  /** Two digits are read as a year from 1970 to 2069. */
  private void lastDigits(TemporalField year, int width, boolean compact) {
    format.appendValueReduced(
        year, compact && !forReading ? 1 : width, width, forReading ? 1970 : 0);
  }

  private void fraction(int digits) {
    format.appendFraction(ChronoField.NANO_OF_SECOND, forReading ? 1 : digits, digits, false);
  }

  private void names(
      ChronoField field, Enum<?>[] values, String model, boolean abbreviated, boolean compact) {
    Map<Long, String> names = new HashMap<>();
    for (int i = 0; i < values.length; i++) {
      String name = inCaseOf(model, values[i].name());
      int padding = compact || forReading ? 0 : MAX_NAME_LENGTH - name.length();
      names.put(i + 1L, abbreviated ? name.substring(0, 3) : name + " ".repeat(padding));
    }
    format.appendText(field, names);
  }

  private static String inCaseOf(String model, String upper) {
    String lower = upper.toLowerCase(Locale.ROOT);
    if (Character.isLowerCase(model.charAt(0))) {
      return lower;
    }
    return Character.isLowerCase(model.charAt(1)) ? upper.charAt(0) + lower.substring(1) : upper;
  }

  private static RingSqlException unsupported(String item) {
    return SqlState.UNSUPPORTED.error(
        "The template pattern %s is not supported here. Put plain text in double quotes", item);
  }
}
