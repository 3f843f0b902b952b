package io.ringsql.adapter.parse.statement;

import io.ringsql.adapter.type.value.IntervalText;
import io.ringsql.adapter.type.value.IntervalUnit;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the grammar of summaries leaves to Java. */
public final class SummarySyntax {
  private static final Duration SHORTEST = Duration.ofSeconds(1);
  private static final Duration LONGEST = Duration.ofDays(36_500);

  /** Quoted text is matched only to be passed over. */
  private static final Pattern LANDMARK =
      Pattern.compile(
          "(?i)'[^']*+'|\"[^\"]*+\"|\\b(?:(?<query>AS\\s++SELECT)|(?<key>PRIMARY\\s++KEY))\\b");

  private SummarySyntax() {}

  /** Tells CQL's CREATE MATERIALIZED VIEW from a summary's, in text that has no comments. */
  public static boolean hasKeyAfterQuery(String sql) {
    boolean inQuery = false;
    for (Matcher found = LANDMARK.matcher(sql); found.find(); ) {
      inQuery |= found.group("query") != null;
      if (inQuery && found.group("key") != null) {
        return true;
      }
    }
    return false;
  }

  /** Reads a length of time, such as {@code INTERVAL '1 hour'}, {@code '1' HOUR} or {@code 1h}. */
  public static Duration period(String clause, List<RuleSyntax.Word> words) {
    String text =
        words.stream()
            .map(word -> (word.spaced() ? " " : "") + word.image().replace('\'', ' '))
            .collect(Collectors.joining())
            .replaceFirst("(?i)^\\s*INTERVAL\\b", "")
            .strip();
    // As everywhere, a month counts as 30 days.
    Duration length = IntervalText.parse(text, IntervalUnit.DAY, IntervalUnit.SECOND).length();
    if (length.compareTo(SHORTEST) < 0 || length.compareTo(LONGEST) > 0) {
      throw SqlState.INVALID_ARGUMENT.error(
          "%s takes an interval from 1 second to 100 years, not %s",
          clause, ValueText.excerpt(text));
    }
    return length.truncatedTo(ChronoUnit.MILLIS);
  }
}
