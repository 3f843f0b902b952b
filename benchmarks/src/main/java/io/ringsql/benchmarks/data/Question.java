package io.ringsql.benchmarks.data;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/**
 * A query that RingSQL and Trino both take, and its right answer: for the text in each row's first
 * column, the numbers in the others.
 */
public record Question(String sql, Map<String, List<Long>> answer) {
  public void check(Map<String, List<Long>> given) {
    if (!answer.equals(given)) {
      TreeSet<String> wrong = new TreeSet<>(answer.keySet());
      wrong.addAll(given.keySet());
      wrong.removeIf(group -> Objects.equals(answer.get(group), given.get(group)));
      String group = wrong.first();
      throw new IllegalStateException(
          "%s gave %s for %s, and not %s"
              .formatted(sql, given.get(group), group, answer.get(group)));
    }
  }
}
