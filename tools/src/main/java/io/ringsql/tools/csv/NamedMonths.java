package io.ringsql.tools.csv;

import com.google.common.base.CharMatcher;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dates with an English name for their month, whose parts are plain in any order. */
final class NamedMonths {
  private static final String NAMES =
      "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
          + "|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
  private static final String WEEKDAY =
      "(?i)(?:(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:day)?[.,\\h]++)?";
  private static final String MONTH = "(?<month>" + NAMES + ")";
  private static final String DAY = "(?<day>\\d\\d?+)(?:st|nd|rd|th)?";
  private static final String YEAR = "(?<year>\\d{4})";
  private static final String GAP = "[-/.,\\h]{0,3}+";
  private static final String REST = "(?!\\d)(?<rest>.*+)";

  private static final CharMatcher LETTER = CharMatcher.inRange('A', 'z');

  private static final List<Pattern> FORMS =
      Stream.of(
              DAY + GAP + "(?:of\\h)?" + MONTH + GAP + YEAR + REST,
              MONTH + GAP + DAY + "(?!\\d)" + GAP + YEAR + REST,
              YEAR + GAP + MONTH + GAP + DAY + REST,
              // As C's ctime and Java's Date write it: Mon Jan  8 14:30:00 UTC 2001.
              MONTH + GAP + DAY + "(?<rest>\\h\\d\\d?:[\\d:.]++(?:\\h\\S++)?)\\h" + YEAR)
          .map(form -> Pattern.compile(WEEKDAY + form))
          .toList();

  /** Dates that lack their century or their day, which only a pattern can supply. */
  static final String INCOMPLETE =
      String.join(
              "|",
              "\\d\\d?[-/ ]?(?:M)[-/ ]?\\d\\d",
              "(?:M)[-/ ]\\d\\d?,?[-/ ]\\d\\d(?![\\d:])",
              "(?:M),?[-/ ]?\\d{4}",
              "\\d{4}[-/ ](?:M)\\b",
              "(?:M)-\\d\\d")
          .replace("M", NAMES);

  private NamedMonths() {}

  /** Respells the date at the start of text as ISO and keeps the rest, or returns null. */
  static @Nullable String toIso(String text) {
    if (LETTER.matchesNoneOf(text)) {
      return null;
    }
    for (Pattern form : FORMS) {
      Matcher date = form.matcher(text);
      if (date.matches()) {
        return String.format(
            Locale.ROOT,
            "%s-%02d-%02d%s",
            date.group("year"),
            number(date.group("month")),
            Integer.parseInt(date.group("day")),
            date.group("rest"));
      }
    }
    return null;
  }

  private static int number(String name) {
    return Stream.of(Month.values())
        .filter(month -> month.name().regionMatches(true, 0, name, 0, 3))
        .findFirst()
        .orElseThrow()
        .getValue();
  }
}
