package io.ringsql.adapter.session.settings;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of {@link PostgresParameter}s, and restates them as PostgreSQL shows them. */
final class ParameterValues {
  private static final Pattern TIME =
      Pattern.compile("(\\d{1,12}(?:\\.\\d{0,9})?)\\s*(us|ms|s|min|h|d|)");

  /** From the largest unit down. */
  private static final ImmutableMap<String, Long> MILLISECONDS_IN =
      ImmutableMap.of("d", 86_400_000L, "h", 3_600_000L, "min", 60_000L, "s", 1_000L, "ms", 1L);

  private static final Pattern NAME_IN_LIST =
      Pattern.compile("\\G\\s*+((?:\"[^\"]*+\")++|[^\\s,\"]++)\\s*+(?:,(?!\\s*+$)|$)");

  private ParameterValues() {}

  static String checked(PostgresParameter parameter, String text) {
    String value = text.strip().toLowerCase(Locale.ROOT);
    return switch (parameter.kind()) {
      case TEXT -> text;
      case FLAG -> flag(parameter, value);
      case TIME -> timeText(milliseconds(parameter, value));
      case OWN -> ofOwnKind(parameter, text, value);
      case ONLY_DEFAULT -> {
        String only = parameter.defaultValue();
        yield only.equals(only.matches("on|off") ? flag(parameter, value) : value)
            ? only
            : refuse(parameter, text, "only '" + only + "'");
      }
      case FIXED -> throw fixed(parameter);
    };
  }

  static RingSqlException fixed(PostgresParameter parameter) {
    return SqlState.FIXED_SETTING.error("The parameter %s cannot be changed", parameter.key());
  }

  private static String ofOwnKind(PostgresParameter parameter, String text, String value) {
    return switch (parameter) {
      // SQL_ASCII asks for the server's bytes as they are.
      case CLIENT_ENCODING ->
          switch (value.replaceAll("[^a-z0-9]", "")) {
            case "utf8", "unicode" -> "UTF8";
            case "sqlascii" -> "SQL_ASCII";
            default -> refuse(parameter, text, "UTF8");
          };
      case CLIENT_MIN_MESSAGES ->
          value.matches("debug[1-5]?|log|info|notice|warning|error")
              ? value
              : refuse(parameter, text, "debug, log, notice, warning or error");
      case DATE_STYLE -> dateStyle(text, value);
      case EXTRA_FLOAT_DIGITS ->
          value.matches("[0-3]") ? value : refuse(parameter, text, "0 to 3. To round, use ROUND");
      case SEARCH_PATH -> {
        List<String> unused = names(text);
        yield text;
      }
      case DEFAULT_TRANSACTION_ISOLATION, TRANSACTION_ISOLATION ->
          value.matches("read (un)?committed")
              ? parameter.defaultValue()
              : refuse(parameter, text, "'read committed', since there are no snapshots");
      default ->
          value.matches("|posix|(c|en_us)(\\.utf-?8)?") ? text : refuse(parameter, text, "C");
    };
  }

  /** The order of day and month has no effect, since dates are read only with the year first. */
  private static String dateStyle(String text, String value) {
    String order = "MDY";
    for (String word : Splitter.on(',').trimResults().split(value)) {
      order =
          switch (word) {
            case "iso" -> order;
            case "mdy", "us", "noneuro", "noneuropean" -> "MDY";
            case "dmy", "euro", "european" -> "DMY";
            case "ymd" -> "YMD";
            default ->
                refuse(PostgresParameter.DATE_STYLE, text, "ISO. For another form, use TO_CHAR");
          };
    }
    return "ISO, " + order;
  }

  static List<String> names(String list) {
    List<String> names = new ArrayList<>();
    Matcher name = NAME_IN_LIST.matcher(list);
    int end = 0;
    while (name.find()) {
      names.add(Names.fold(name.group(1)));
      end = name.end();
    }
    if (!list.substring(end).isBlank()) {
      throw invalid(PostgresParameter.SEARCH_PATH, list, "names with commas between them");
    }
    return names;
  }

  private static String flag(PostgresParameter parameter, String value) {
    return switch (value) {
      case "on", "true", "t", "yes", "y", "1" -> "on";
      case "off", "false", "f", "no", "n", "0" -> "off";
      default -> throw invalid(parameter, value, "on or off");
    };
  }

  static long milliseconds(PostgresParameter parameter, String value) {
    Matcher time = TIME.matcher(value);
    if (time.matches()) {
      double unit =
          time.group(2).equals("us")
              ? 0.001
              : requireNonNull(MILLISECONDS_IN.getOrDefault(time.group(2), 1L));
      double milliseconds = Math.rint(Double.parseDouble(time.group(1)) * unit);
      if (milliseconds <= Integer.MAX_VALUE) {
        return (long) milliseconds;
      }
    }
    throw invalid(
        parameter, value, "milliseconds, or a time such as '30s' or '5min', up to 24 days");
  }

  private static String timeText(long milliseconds) {
    return MILLISECONDS_IN.entrySet().stream()
        .filter(unit -> milliseconds > 0 && milliseconds % unit.getValue() == 0)
        .map(unit -> milliseconds / unit.getValue() + unit.getKey())
        .findFirst()
        .orElse("0");
  }

  private static RingSqlException invalid(
      PostgresParameter parameter, String text, String expected) {
    return SqlState.INVALID_ARGUMENT.error(
        "Bad value %s for %s: use %s", ValueText.excerpt(text), parameter.key(), expected);
  }

  private static String refuse(PostgresParameter parameter, String text, String taken) {
    throw SqlState.UNSUPPORTED.error(
        "%s is not supported for %s, which takes %s",
        ValueText.excerpt(text), parameter.key(), taken);
  }
}
