package io.ringsql.testing.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.testing.script.TextRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Two clients refresh a summary whose rows all show one counter, while a third reads it. */
record RefreshTrial(Callable<Connection> connections) {
  private static final int ROWS = 200;
  private static final int ROUNDS = 3;

  void run() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Connection connection = connections.call();
        Statement reader = connection.createStatement()) {
      reader.execute("CREATE TABLE t (k INT PRIMARY KEY, n INT)");
      reader.execute("INSERT INTO t VALUES (1, 0)");
      reader.execute(
          "CREATE MATERIALIZED VIEW v PRIMARY KEY (i) AS SELECT i, n FROM t, GENERATE_SERIES(1, %s) g (i) WHERE k = 1"
              .formatted(ROWS));
      reader.setFetchSize(50);
      List<Future<?>> refreshers =
          List.of(threads.submit(this::refresh), threads.submit(this::refresh));
      int seen = 0;
      while (!refreshers.stream().allMatch(Future::isDone)) {
        int next = counter(reader);
        assertThat(next).isGreaterThanOrEqualTo(seen);
        seen = next;
      }
      for (Future<?> each : refreshers) {
        each.get();
      }
      assertThat(counter(reader)).isEqualTo(2 * ROUNDS);
    } finally {
      threads.shutdownNow();
    }
  }

  private Void refresh() throws Exception {
    try (Connection connection = connections.call();
        Statement statement = connection.createStatement()) {
      for (int i = 0; i < ROUNDS; i++) {
        statement.execute("UPDATE t SET n = n + 1 WHERE k = 1");
        assertThat(statement.executeUpdate("REFRESH MATERIALIZED VIEW v")).isEqualTo(ROWS);
      }
    }
    return null;
  }

  private static int counter(Statement reader) throws SQLException {
    while (true) {
      try {
        List<String> rows = TextRows.of(reader.executeQuery("SELECT n FROM v LIMIT 1000"));
        assertThat(rows).hasSize(ROWS).containsOnly(rows.get(0));
        return Integer.parseInt(rows.get(0));
      } catch (SQLTransactionRollbackException overtakenAtEveryAttempt) {
        // Refreshes follow each other without a pause here.
      }
    }
  }
}
