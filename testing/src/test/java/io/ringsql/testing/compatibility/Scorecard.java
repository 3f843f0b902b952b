package io.ringsql.testing.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Counts a suite's results, and holds them to its list of known failures.
 *
 * <p>That list is made of paragraphs: a cause in lines that start with {@code #}, then one line of
 * an id and a {@link Failure#kind} for each failure. The kind is there so that an error cannot turn
 * into a wrong answer unnoticed.
 */
final class Scorecard {
  private final Map<String, String> awaited = new HashMap<>();
  private final Map<String, Score> scores = new TreeMap<>();
  private final List<String> surprises = new ArrayList<>();

  record Score(int passed, int run) {
    Score plus(Score other) {
      return new Score(passed + other.passed, run + other.run);
    }

    double percent() {
      return 100.0 * passed / run;
    }

    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%,d of %,d (%.3f%%)", passed, run, percent());
    }
  }

  Scorecard(String knownFailures) {
    for (String paragraph : knownFailures.strip().split("\\R{2,}", -1)) {
      if (!paragraph.isEmpty() && !paragraph.startsWith("#")) {
        throw new IllegalArgumentException("No cause is given for " + paragraph);
      }
      paragraph
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split(" ", 2))
          .forEach(entry -> awaited.put(entry[0], entry[1]));
    }
  }

  static Scorecard forSuite(String name) throws IOException {
    try (InputStream list =
        Scorecard.class.getResourceAsStream("/compatibility/" + name + "-failures.txt")) {
      return new Scorecard(new String(list.readAllBytes(), UTF_8));
    }
  }

  void add(String group, String id, String sql, Optional<Failure> failure) {
    scores.merge(group, new Score(failure.isEmpty() ? 1 : 0, 1), Score::plus);
    String listed = awaited.remove(id);
    if (failure.isEmpty() && listed != null) {
      surprises.add(id + " passes: take it off the list");
    } else if (failure.isPresent() && !failure.get().kind().equals(listed)) {
      surprises.add(
          "%s %s%n  %s%n  %s".formatted(id, failure.get().kind(), sql, failure.get().detail()));
    }
  }

  /** Returns the total of the groups whose names start with a prefix. */
  Score score(String prefix) {
    return scores.entrySet().stream()
        .filter(group -> group.getKey().startsWith(prefix))
        .map(Map.Entry::getValue)
        .reduce(new Score(0, 0), Score::plus);
  }

  void print() {
    scores.forEach((group, score) -> System.out.println(group + ": " + score));
  }

  void assertOnlyKnownFailures(Extent extent) {
    assertThat(String.join("\n", surprises)).as("results that differ from the list").isEmpty();
    if (extent == Extent.FULL) {
      assertThat(awaited).as("listed failures that never ran").isEmpty();
    }
  }
}
