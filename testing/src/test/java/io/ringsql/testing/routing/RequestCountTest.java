package io.ringsql.testing.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.Store;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.node.RequestCounts;
import io.ringsql.storage.node.TestRing;
import io.ringsql.testing.script.TextRows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Which nodes a statement reaches, by the nodes' own counts. Of three nodes, two hold each key. All
 * requests are at ALL, so none is still on its way when its statement returns.
 */
final class RequestCountTest {
  private static final int KEYS = 12;

  private static TestRing ring;
  private static Store store;
  private static Connection connection;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    ring = TestRing.start(folder, 3);
    connection =
        DriverManager.getConnection("jdbc:ringsql:ring://" + ring.location() + "?consistency=ALL");
    run(
        "CREATE KEYSPACE two WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2}");
    run("USE two");
    run("CREATE TABLE t (k INT, c INT, v INT, PRIMARY KEY (k, c))");
    for (int k = 0; k < KEYS; k++) {
      run("INSERT INTO t VALUES (" + k + ", 1, 10), (" + k + ", 2, 20)");
    }
    store = ring.connect();
  }

  @AfterAll
  static void stop() throws SQLException {
    connection.close();
    store.close();
    ring.close();
  }

  @Test
  void keyLookupAsksEachOfItsReplicasOnceAndNoOtherNode() throws SQLException {
    for (int k = 0; k < KEYS; k++) {
      List<RequestCounts> before = counts();

      assertThat(run("SELECT v FROM t WHERE k = " + k)).containsExactly("10", "20");

      assertThat(reachedSince(before)).hasSize(2).hasSameElementsAs(replicas(k));
      assertThat(growth(before, RequestCounts::readsCoordinated)).isEqualTo(1);
      assertThat(growth(before, RequestCounts::readsServed)).isEqualTo(2);
    }
  }

  @Test
  void keysThatShareReplicasTravelTogether() throws SQLException {
    Set<String> pair = replicas(0);
    List<String> keys =
        IntStream.range(0, 200)
            .filter(k -> replicas(k).equals(pair))
            .mapToObj(String::valueOf)
            .toList();
    List<RequestCounts> before = counts();

    assertThat(run("SELECT v FROM t WHERE k IN (" + String.join(", ", keys) + ")")).isNotEmpty();

    assertThat(keys).hasSizeGreaterThan(10);
    assertThat(reachedSince(before)).hasSameElementsAs(pair);
    assertThat(growth(before, RequestCounts::readsCoordinated)).isLessThanOrEqualTo(pair.size());
  }

  @Test
  void writeReachesOnlyItsReplicas() throws SQLException {
    List<RequestCounts> before = counts();

    run("INSERT INTO t VALUES (500, 1, 1)");

    assertThat(reachedSince(before)).hasSameElementsAs(replicas(500));
    assertThat(growth(before, RequestCounts::readsServed)).isZero();
  }

  @Test
  void allowedScanReachesEveryNode() throws SQLException {
    List<RequestCounts> before = counts();

    assertThat(run("SELECT /*+ FULL_SCAN */ k FROM t WHERE v = 20")).hasSize(KEYS);

    assertThat(reachedSince(before)).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k FROM t WHERE v = 20",
        "SELECT v FROM t WHERE k = 1 UNION ALL SELECT v FROM t",
        "SELECT v FROM t WHERE k = 1 AND v < (SELECT MAX(v) FROM t)",
        "INSERT INTO t SELECT k, c + 2, v FROM t",
        "DELETE FROM t WHERE c = 1",
        "EXPLAIN ANALYZE SELECT * FROM t"
      })
  void rejectedStatementReachesNoNode(String sql) {
    List<RequestCounts> before = counts();

    assertThatThrownBy(() -> run(sql))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("54R01"));

    assertThat(reachedSince(before)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t WHERE 1 = 0",
        "SELECT * FROM t LIMIT 0",
        "SELECT * FROM t WHERE k = NULL",
        "SELECT * FROM t WHERE k = 1 AND c > 2 AND c < 2",
        "EXPLAIN SELECT * FROM t"
      })
  void statementThatNeedsNoRowReachesNoNode(String sql) throws SQLException {
    List<RequestCounts> before = counts();

    run(sql);

    assertThat(reachedSince(before)).isEmpty();
  }

  private static List<String> run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? TextRows.of(statement.getResultSet()) : List.of();
    }
  }

  private static Set<String> replicas(int key) {
    long token = PartitionKey.of(store.schema().table("two", "t"), List.of(key)).token();
    return Set.copyOf(store.admin().orElseThrow().replicas("two", token));
  }

  private static List<RequestCounts> counts() {
    return IntStream.range(0, ring.size()).mapToObj(i -> ring.node(i).requestCounts()).toList();
  }

  private static List<String> reachedSince(List<RequestCounts> before) {
    List<RequestCounts> now = counts();
    return IntStream.range(0, ring.size())
        .filter(i -> !now.get(i).equals(before.get(i)))
        .mapToObj(ring::address)
        .toList();
  }

  private static long growth(List<RequestCounts> before, ToLongFunction<RequestCounts> count) {
    return counts().stream().mapToLong(count).sum() - before.stream().mapToLong(count).sum();
  }
}
