package io.ringsql.testing.pushdown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs random joins and subqueries on tiny tables that are given out to be large, so that they are
 * planned by size. Each must answer as it does without pushdown. And if it passes the guard and
 * raises no error when it is planned by keys, it must do so by size too.
 */
final class RandomJoinsTest {
  private static final int QUERIES = 40;

  private static final String URL = "jdbc:ringsql:memory:random_joins";

  private Connection pushed;
  private Connection unpushed;

  @BeforeEach
  void createTables() throws SQLException {
    pushed = DriverManager.getConnection(URL);
    unpushed = DriverManager.getConnection(URL + "?pushdown=false&fullScan=allow");
    run(pushed, "CREATE TABLE a (k INT PRIMARY KEY, n INT, v INT, w BIGINT)");
    run(pushed, "CREATE TABLE b (k INT, n INT, v INT, w INT, PRIMARY KEY (k, n))");
    run(pushed, "CREATE TABLE c (k INT, n BIGINT, v INT, w INT, PRIMARY KEY ((k, n)))");
    run(pushed, "CREATE INDEX ON c (v)");
  }

  @AfterEach
  void close() throws SQLException {
    pushed.close();
    unpushed.close();
  }

  @TestFactory
  Stream<DynamicTest> sizesNeverChangeAnAnswer() {
    return IntStream.range(0, Integer.getInteger("seeds", 3))
        .mapToObj(seed -> dynamicTest("seed " + seed, () -> compare(seed)));
  }

  private void compare(int seed) throws SQLException {
    Random random = new Random(seed * 0x9e3779b97f4a7c15L);
    fill(random);
    int bySize = 0;
    for (int i = 0; i < QUERIES; i++) {
      Map<String, Long> rows = new TreeMap<>();
      RandomJoins.TABLES.forEach(
          table ->
              rows.put(
                  table,
                  (long)
                      Math.pow(
                          10, random.nextInt(4) == 0 ? random.nextInt(5) : 5 + random.nextInt(4))));
      String query = new RandomJoins(random, i % 4 == 0).query();
      String scannable = i % 5 == 0 ? RandomJoins.TABLES.get(random.nextInt(3)) : "*";
      run(pushed, "SET scanTables = '" + pushed.getSchema() + "." + scannable + "'");
      String context =
          "Seed %s, sizes %s, scanning %s\n%s\n".formatted(seed, rows, scannable, query);
      List<String> expected;
      try {
        expected = run(pushed, query);
      } catch (SQLException e) {
        assertThat(e.getSQLState()).as("%s%s", context, e).isIn("22012", "54R01");
        continue;
      }
      if (i % 4 != 0) {
        assertThat(expected)
            .as("%s", context)
            .containsExactlyInAnyOrderElementsOf(run(unpushed, query));
      }
      try (AssumedRows unused = new AssumedRows(pushed, rows)) {
        String plan = String.join("\n", run(pushed, "EXPLAIN " + query));
        bySize += plan.contains("estimated rows") ? 1 : 0;
        assertThat(run(pushed, query))
            .as("%s%s", context, plan)
            .containsExactlyInAnyOrderElementsOf(expected);
      } catch (SQLException e) {
        throw new AssertionError(context + e, e);
      }
    }
    assertThat(bySize).as("queries that were planned by size").isGreaterThan(QUERIES / 5);
  }

  private void fill(Random random) throws SQLException {
    for (String table : RandomJoins.TABLES) {
      run(pushed, "DELETE /*+ FULL_SCAN */ FROM " + table);
      StringJoiner rows = new StringJoiner(", ");
      for (int i = 0; i < 10; i++) {
        rows.add(
            "(%s, %s, %s, %s)"
                .formatted(
                    random.nextInt(6),
                    random.nextInt(4),
                    perhapsNull(random),
                    perhapsNull(random)));
      }
      run(pushed, "INSERT INTO " + table + " VALUES " + rows);
    }
  }

  private static String perhapsNull(Random random) {
    return random.nextInt(6) == 0 ? "NULL" : String.valueOf(random.nextInt(5));
  }

  private static List<String> run(Connection connection, String sql) throws SQLException {
    return new Sql().add(sql).run(connection, 0);
  }
}
