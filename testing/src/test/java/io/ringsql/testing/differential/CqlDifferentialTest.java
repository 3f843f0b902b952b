package io.ringsql.testing.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.storage.node.TestRing;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The same CQL leaves the same rows on every store as it does through Cassandra's own driver. */
@Tag("cluster")
final class CqlDifferentialTest {
  /** {@code -Dseeds=100} searches further. */
  private static final int SEEDS = Integer.getInteger("seeds", 1);

  private static final int STATEMENTS = 200;
  private static final int BETWEEN_CHECKS = 10;

  private static final List<String> QUERIES =
      List.of(
          "SELECT JSON * FROM kit WHERE k = ",
          "SELECT JSON c, writetime(n) AS a, writetime(shared) AS b, writetime(whole) AS d FROM kit WHERE k = ",
          "SELECT JSON * FROM places WHERE k = ",
          "SELECT JSON * FROM hits WHERE k = ");

  private static TestRing ring;
  private static List<String> urls;

  @BeforeAll
  static void start(@TempDir Path folder) {
    ring = TestRing.start(folder.resolve("ring"), 3);
    urls =
        List.of(
            "jdbc:ringsql:embedded:" + folder.resolve("embedded"),
            "jdbc:ringsql:ring://" + ring.location(),
            "jdbc:ringsql:cassandra://" + TestCassandra.shared().location());
  }

  @AfterAll
  static void stop() {
    ring.close();
  }

  static IntStream seeds() {
    return IntStream.range(0, SEEDS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void rowsAndWriteTimesAgree(int seed) throws SQLException {
    RandomCql cql = new RandomCql(seed);
    List<String> statements = new ArrayList<>(RandomCql.SCHEMA);
    for (int i = 1; i <= STATEMENTS; i++) {
      statements.add(cql.next());
      if (i % BETWEEN_CHECKS == 0) {
        QUERIES.forEach(
            query ->
                IntStream.range(0, RandomCql.PARTITIONS).forEach(k -> statements.add(query + k)));
      }
    }
    String keyspace = TestCassandra.shared().newKeyspace();
    List<Optional<List<String>>> expected =
        statements.stream().map(each -> runPlainly(keyspace, each)).toList();
    assertThat(expected.stream().filter(Optional::isEmpty))
        .as("the statements that Cassandra refused")
        .hasSizeLessThan(STATEMENTS / 5);
    for (String url : urls) {
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE KEYSPACE " + keyspace + "_c");
        statement.execute("USE " + keyspace + "_c");
        for (int i = 0; i < statements.size(); i++) {
          List<String> lately =
              statements
                  .subList(
                      Math.max(0, i - BETWEEN_CHECKS - QUERIES.size() * RandomCql.PARTITIONS),
                      i + 1)
                  .stream()
                  .filter(each -> !each.startsWith("SELECT"))
                  .toList();
          assertThat(run(statement, statements.get(i), expected.get(i).isEmpty()))
              .as("%s on %s after%n%s", statements.get(i), url, String.join("\n", lately))
              .isEqualTo(expected.get(i));
        }
      }
    }
  }

  /** Returns a statement's rows, or nothing if Cassandra refuses it. */
  private static Optional<List<String>> runPlainly(String keyspace, String cql) {
    CqlSession session = TestCassandra.shared().session();
    try {
      return Optional.of(
          session
              .execute(SimpleStatement.newInstance(cql).setKeyspace(keyspace))
              .map(row -> row.getString(0))
              .all());
    } catch (InvalidQueryException e) {
      return Optional.empty();
    }
  }

  private static Optional<List<String>> run(Statement statement, String cql, boolean mayFail)
      throws SQLException {
    List<String> rows = new ArrayList<>();
    try {
      if (statement.execute(cql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          rows.add(result.getString(1));
        }
      }
      return Optional.of(rows);
    } catch (SQLException e) {
      if (mayFail && e.getSQLState().startsWith("22")) {
        return Optional.empty();
      }
      throw new SQLException(cql + " failed", e);
    }
  }
}
