package io.ringsql.benchmarks.tpch;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One run of each query: its answer, and the time until the last value was read. */
public record Pass(List<Answer> answers, List<Double> seconds) implements Serializable {
  public static Pass run(Connection connection, List<TpchQuery> queries) throws SQLException {
    List<Answer> answers = new ArrayList<>();
    List<Double> seconds = new ArrayList<>();
    for (TpchQuery query : queries) {
      long start = System.nanoTime();
      try {
        answers.add(Answer.of(connection, query.sql()));
      } catch (SQLException e) {
        throw new SQLException("Query " + query.number() + " failed: " + e.getMessage(), e);
      }
      seconds.add((System.nanoTime() - start) / 1e9);
    }
    return new Pass(answers, seconds);
  }

  public static List<Pass> repeat(int count, Connection connection, List<TpchQuery> queries)
      throws SQLException {
    List<Pass> passes = new ArrayList<>();
    while (passes.size() < count) {
      passes.add(run(connection, queries));
    }
    return passes;
  }

  /** Fails unless each answer is the same as in {@code right}. */
  public void check(String system, Pass right) {
    for (int i = 0; i < right.answers.size(); i++) {
      Optional<String> difference = right.answers.get(i).difference(answers.get(i));
      if (difference.isPresent()) {
        throw new IllegalStateException(
            "%s answered query %s with %s".formatted(system, i + 1, difference.get()));
      }
    }
  }
}
