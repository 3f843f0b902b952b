package io.ringsql.adapter.type.value;

import static io.ringsql.adapter.type.value.IntervalUnit.DAY;
import static io.ringsql.adapter.type.value.IntervalUnit.HOUR;
import static io.ringsql.adapter.type.value.IntervalUnit.MINUTE;
import static io.ringsql.adapter.type.value.IntervalUnit.MONTH;
import static io.ringsql.adapter.type.value.IntervalUnit.SECOND;
import static io.ringsql.adapter.type.value.IntervalUnit.WEEK;
import static io.ringsql.adapter.type.value.IntervalUnit.YEAR;

import com.google.common.collect.Lists;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads and writes intervals as PostgreSQL does, such as {@code 1 year 2 days 03:00:00}. */
public final class IntervalText {
  private static final String NUMBER = "(?:\\d{1,18}(?:\\.\\d{0,18})?|\\.\\d{1,18})";
  private static final Pattern PART =
      Pattern.compile(
          "\\s*+(?<sign>[+-]?)\\s*+(?:"
              + "(?<clock>\\d{1,12}(?::[0-5]?\\d){1,2}(?:\\.\\d{1,9})?)"
              + "|(?<years>\\d{1,9})-(?<months>0?\\d|1[01])"
              + "|(?<count>"
              + NUMBER
              + ")\\s*+(?<unit>[a-z]++)?"
              + ")(?:(?<=[a-z\\s])|(?![\\d.:])),?");
  private static final Pattern ISO_8601 =
      Pattern.compile(
          "p(?=.)(?:(#)y)?(?:(#)m)?(?:(#)w)?(?:(#)d)?(?:t(?:(#)h)?(?:(#)m)?(?:(#)s)?)?"
              .replace("#", "-?" + NUMBER));
  private static final List<IntervalUnit> ISO_UNITS =
      List.of(YEAR, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND);

  /** A count of a unit. A count that names none takes its unit from its place. */
  private record Part(@Nullable IntervalUnit unit, BigDecimal count) {}

  private IntervalText() {}

  static Interval parse(String text) {
    return parse(text, DAY, SECOND);
  }

  /** Reads text that has a qualifier such as DAY TO HOUR, which gives bare numbers their units. */
  public static Interval parse(String text, IntervalUnit first, IntervalUnit last) {
    String rest = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^@", "");
    boolean ago = rest.endsWith(" ago");
    rest = ago ? rest.substring(0, rest.length() - " ago".length()).strip() : rest;
    Matcher iso = ISO_8601.matcher(rest);
    List<Part> parts =
        iso.matches() ? isoParts(iso) : parts(rest, first == MINUTE && last == SECOND, text);
    Set<IntervalUnit> seen = EnumSet.noneOf(IntervalUnit.class);
    Interval sum = Interval.ZERO;
    IntervalUnit implied = last;
    try {
      for (Part part : Lists.reverse(parts)) {
        IntervalUnit unit = Objects.requireNonNullElse(part.unit, implied);
        if (!seen.add(unit)) {
          throw invalid(text);
        }
        sum = sum.plus(unit.times(part.count));
        implied = unit == HOUR ? DAY : unit;
      }
      return ago ? sum.negated() : sum;
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          e, "%s is out of range for INTERVAL", ValueText.excerpt(text));
    }
  }

  static String format(Interval interval) {
    StringJoiner text = new StringJoiner(" ");
    int[] counts = {interval.months() / 12, interval.months() % 12, interval.days()};
    String[] units = {" year", " mon", " day"};
    // After a negative part, a positive one shows its sign.
    String plus = "";
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        text.add((counts[i] > 0 ? plus : "") + counts[i] + units[i] + (counts[i] == 1 ? "" : "s"));
        plus = counts[i] < 0 ? "+" : "";
      }
    }
    Duration time = interval.time().abs();
    if (!time.isZero() || text.length() == 0) {
      String afterHours = Datetimes.format(LocalTime.MIDNIGHT.plus(time)).substring(2);
      String sign = interval.time().isNegative() ? "-" : plus;
      text.add(String.format(Locale.ROOT, "%s%02d%s", sign, time.toHours(), afterHours));
    }
    return text.toString();
  }

  private static List<Part> isoParts(Matcher iso) {
    return IntStream.range(0, ISO_UNITS.size())
        .filter(i -> iso.group(i + 1) != null)
        .mapToObj(i -> new Part(ISO_UNITS.get(i), new BigDecimal(iso.group(i + 1))))
        .toList();
  }

  private static List<Part> parts(String rest, boolean startsAtMinutes, String text) {
    List<Part> parts = new ArrayList<>();
    Matcher part = PART.matcher(rest);
    int position = 0;
    do {
      if (parts.size() > IntervalUnit.values().length
          || !part.region(position, rest.length()).lookingAt()) {
        throw invalid(text);
      }
      position = part.end();
      String sign = part.group("sign");
      String clock = part.group("clock");
      String unit = part.group("unit");
      if (clock != null) {
        String[] counts = clock.split(":", -1);
        boolean lacksHours = counts.length == 2 && (startsAtMinutes || clock.contains("."));
        if (lacksHours) {
          parts.add(new Part(HOUR, BigDecimal.ZERO));
        }
        for (int i = 0; i < counts.length; i++) {
          IntervalUnit field = List.of(HOUR, MINUTE, SECOND).get(lacksHours ? i + 1 : i);
          parts.add(new Part(field, new BigDecimal(sign + counts[i])));
        }
      } else if (part.group("years") != null) {
        parts.add(new Part(YEAR, new BigDecimal(sign + part.group("years"))));
        parts.add(new Part(MONTH, new BigDecimal(sign + part.group("months"))));
      } else {
        parts.add(
            new Part(
                unit == null ? null : IntervalUnit.named(unit).orElseThrow(() -> invalid(text)),
                new BigDecimal(sign + part.group("count"))));
      }
    } while (position < rest.length());
    return parts;
  }

  private static RingSqlException invalid(String text) {
    return SqlState.INVALID_DATETIME.error("%s is not a valid INTERVAL", ValueText.excerpt(text));
  }
}
