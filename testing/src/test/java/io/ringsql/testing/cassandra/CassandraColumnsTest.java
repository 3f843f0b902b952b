package io.ringsql.testing.cassandra;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.storage.write.WriteClock;
import io.ringsql.testing.script.TextRows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns and values that only Cassandra's own clients can make. */
final class CassandraColumnsTest {
  private static TwoClients clients;
  private static Connection unpushed;

  @BeforeAll
  static void fill() throws SQLException {
    clients =
        new TwoClients(
            TestCassandra.shared(),
            "CREATE TABLE team (k int, c int, s text STATIC, v int, PRIMARY KEY (k, c))",
            "CREATE TABLE hits (k int, c int, n counter, m counter, PRIMARY KEY (k, c))",
            "CREATE TABLE hollow (k int, c int, n bigint, t timestamp, u uuid, PRIMARY KEY (k, c))",
            "INSERT INTO hollow (k, c, n) VALUES (1, -5, 1)",
            "INSERT INTO hollow (k, c, n) VALUES (1, 5, 2)",
            "INSERT INTO hollow (k, c, n) VALUES (2, 1, 4)",
            "INSERT INTO hollow (k, c, n) VALUES (1, blobAsInt(0x), 3)",
            """
            INSERT INTO hollow (k, c, n, t, u)
            VALUES (1, 7, blobAsBigint(0x), blobAsTimestamp(0x), blobAsUuid(0x))\
            """,
            "CREATE TABLE prices (k decimal PRIMARY KEY)",
            "INSERT INTO prices (k) VALUES (1.0)",
            "INSERT INTO prices (k) VALUES (1.00)",
            "CREATE TABLE zeros (k int, c double, d int, v int, PRIMARY KEY (k, c, d))",
            "INSERT INTO zeros (k, c, d, v) VALUES (3, -0.0, 11, 2)",
            "INSERT INTO zeros (k, c, d, v) VALUES (3, 0.0, 11, 1)",
            "INSERT INTO zeros (k, c, d) VALUES (1, 0.0, 1)",
            "INSERT INTO zeros (k, c, d) VALUES (1, blobAsDouble(0x8000000000000000), 2)",
"""
BEGIN UNLOGGED BATCH
  INSERT INTO zeros (k, c, d) VALUES (1, 0.0, 3);
  INSERT INTO zeros (k, c, d) VALUES (1, -0.0, 4);
  INSERT INTO zeros (k, c, d) VALUES (1, 1.5, 5);
  INSERT INTO zeros (k, c, d) VALUES (1, 2.5, 6);
  INSERT INTO zeros (k, c, d) VALUES (2, -1.5, 7);
  INSERT INTO zeros (k, c, d) VALUES (2, 0.0, 8);
  INSERT INTO zeros (k, c, d) VALUES (2, -0.0, 9);
  INSERT INTO zeros (k, c, d) VALUES (2, -0.0, 10);
APPLY BATCH\
""",
            """
            CREATE TABLE "Odd_Table" ("select" int, "Two Words" text, "a""b; --" int, "İ" int,
              PRIMARY KEY ("select", "Two Words"))\
            """);
    unpushed =
        DriverManager.getConnection(
            TwoClients.url(TestCassandra.shared())
                + "/"
                + clients.keyspace()
                + "?pushdown=false&fullScan=allow");
  }

  @AfterAll
  static void close() throws SQLException {
    unpushed.close();
    clients.close();
  }

  @Test
  void aStaticValueIsWrittenWithoutARow() throws SQLException {
    clients.update("INSERT INTO team (k, s) VALUES (3, 'new')");
    assertThat(clients.cqlJson("c, s FROM team WHERE k = 3"))
        .containsExactly("{\"c\": null, \"s\": \"new\"}");

    clients.update("UPDATE team SET s = 'newer' WHERE k = 3");
    clients.update("INSERT INTO team (k, c) VALUES (3, 1)");
    assertThat(clients.cqlJson("c, s FROM team WHERE k = 3"))
        .containsExactly("{\"c\": 1, \"s\": \"newer\"}");

    clients.update("DELETE FROM team WHERE k = 3 AND c = 1");
    assertThat(clients.query("SELECT c, s FROM team WHERE k = 3")).containsExactly("NULL | newer");

    assertThat(clients.update("DELETE FROM team WHERE k = 3")).isEqualTo(1);
    assertThat(clients.cql("SELECT * FROM team WHERE k = 3")).isEmpty();
  }

  @Test
  void staticCellsThatAreAheadRaiseNoRow() throws SQLException {
    long ahead = WriteClock.micros(Instant.now().plusSeconds(500));
    clients.update("INSERT INTO team (k, c) VALUES (4, 1)");
    clients.update("UPDATE team USING TIMESTAMP ? SET s = 'ahead' WHERE k = 4", ahead);
    clients.update("UPDATE team SET s = 'later', v = 0 WHERE k = 4");
    assertThat(clients.query("SELECT s, v FROM team WHERE k = 4")).containsExactly("later | 0");
    clients.update("DELETE FROM team WHERE k = 4");
    assertThat(clients.query("SELECT s, v FROM team WHERE k = 4")).isEmpty();
    clients.update("INSERT INTO team (k, c, s, v) VALUES (4, 1, 'last', 4)");
    clients.cql("UPDATE team SET v = 5 WHERE k = 4 AND c = 1");
    assertThat(clients.query("SELECT s, v FROM team WHERE k = 4")).containsExactly("last | 5");
  }

  @Test
  void aCounterIsAddedTo() throws SQLException {
    clients.cql("UPDATE hits SET n = n + 40 WHERE k = 1 AND c = 1");

    assertThat(clients.update("UPDATE hits SET n = n + 1 WHERE k = 1 AND c = 1")).isEqualTo(1);
    clients.update("UPDATE hits SET n = n + ?, m = m - 2 WHERE k = 1 AND c = ?", 5, 2);
    assertThat(clients.update("UPDATE hits SET n = n + 1 WHERE k = 1")).isEqualTo(2);

    assertThat(clients.cqlJson("n, m FROM hits WHERE k = 1"))
        .containsExactly("{\"n\": 42, \"m\": null}", "{\"n\": 6, \"m\": -2}");
    assertThat(clients.query("SELECT SUM(n), MIN(m) FROM hits WHERE k = 1 AND n > 5"))
        .containsExactly("48 | -2");
    assertThat(clients.update("DELETE FROM hits WHERE k = 1 AND c = 2")).isEqualTo(1);
    assertThat(clients.cqlJson("c FROM hits WHERE k = 1")).containsExactly("{\"c\": 1}");
  }

  @Test
  void aDecimalPartitionKeyIsFoundOnlyByAScan() throws SQLException {
    clients.assertRefused("DELETE FROM prices WHERE k = 1", "54R01", "hash apart");
    assertThat(clients.query("SELECT /*+ FULL_SCAN */ COUNT(*) FROM prices WHERE k = 1"))
        .containsExactly("2");
  }

  @Test
  void aZeroLengthValueIsNull() throws SQLException {
    assertThat(clients.query("SELECT n, t, u FROM hollow WHERE k = 1 AND c = 7"))
        .containsExactly("NULL | NULL | NULL");
    assertThat(clients.query("SELECT n FROM hollow WHERE k = 1 AND c IS NULL"))
        .containsExactly("3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT n FROM hollow WHERE k = 1 AND c < 0",
        "SELECT n FROM hollow WHERE k = 1 AND c < 6 LIMIT 1",
        "SELECT n FROM hollow WHERE k = 1 AND c <> 5",
        "SELECT c FROM hollow WHERE k = 1 AND n < 2",
        "SELECT MIN(c), COUNT(n) FROM hollow WHERE k = 1",
        "SELECT MIN(c) FROM hollow WHERE k = 1",
        "SELECT MIN(c), MAX(c) FROM hollow WHERE k = 1",
        "SELECT MIN(c) FROM hollow WHERE k = 1 AND n > 0",
        "SELECT MIN(c), COUNT(DISTINCT k) FROM hollow WHERE k = 1",
        "SELECT DISTINCT ON (k) n FROM hollow WHERE k = 1 ORDER BY k, c",
        "SELECT /*+ FULL_SCAN */ DISTINCT ON (k) n FROM hollow ORDER BY k, c DESC",
        "SELECT /*+ FULL_SCAN */ n FROM hollow QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY c) <= 2 ORDER BY k, c",
        "SELECT n FROM hollow WHERE k IN (2, 1) QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY c DESC) <= 2 ORDER BY k, c",
        "SELECT n, LAG(n) OVER (ORDER BY c) FROM hollow WHERE k = 1 ORDER BY c",
        "SELECT n, LAG(n) OVER (ORDER BY c) FROM hollow WHERE k = 1 AND c > 0 ORDER BY c",
        "SELECT n, LAG(n) OVER (ORDER BY c DESC) FROM hollow WHERE k = 1 ORDER BY c DESC",
        "SELECT n, LAG(n) OVER (ORDER BY c DESC NULLS LAST) FROM hollow WHERE k = 1 ORDER BY c DESC NULLS LAST",
        "SELECT d, RANK() OVER (PARTITION BY c ORDER BY d) FROM zeros WHERE k = 1 ORDER BY c, d",
        "SELECT v FROM zeros WHERE k = 3 ORDER BY c, d, v",
        "SELECT v FROM zeros WHERE k = 3 ORDER BY c, d, v DESC",
        "SELECT MIN(d) FROM zeros WHERE k = 1 AND c = 0",
        "SELECT d FROM zeros WHERE k = 1 ORDER BY c, d",
        "SELECT d FROM zeros WHERE k = 1 ORDER BY c, d LIMIT 1",
        "SELECT d FROM zeros WHERE k = 1 ORDER BY c DESC, d DESC LIMIT 3",
        "SELECT d FROM zeros WHERE k = 1 AND d <> 3 ORDER BY c, d LIMIT 2 OFFSET 1",
        "SELECT d FROM zeros WHERE k = 1 AND c = 0 AND d > 1 ORDER BY d LIMIT 2",
        "SELECT d FROM zeros WHERE k = 1 AND (c, d) > (0, 2) ORDER BY c, d LIMIT 3",
        "SELECT d FROM zeros WHERE k IN (1, 2) ORDER BY c, d LIMIT 2",
        "SELECT d FROM zeros WHERE k = 2 ORDER BY c, d PER PARTITION LIMIT 2",
        "SELECT d FROM zeros WHERE k IN (1, 2) ORDER BY c, d PER PARTITION LIMIT 2",
        "SELECT MIN(d), MAX(d) FROM zeros WHERE k = 1 AND c = 0",
        "SELECT /*+ FULL_SCAN */ DISTINCT ON (k) d FROM zeros ORDER BY k, c DESC, d DESC",
        "SELECT /*+ FULL_SCAN */ d FROM zeros QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY c, d) <= 2 ORDER BY d",
        "SELECT DISTINCT ON (k) d FROM zeros WHERE k = 1 ORDER BY k, c, d",
        "SELECT COUNT(*) FROM zeros WHERE k = 1 AND c = 0",
        "SELECT COUNT(*) FROM zeros WHERE k = 1 AND c >= 0",
        "SELECT COUNT(*) FROM zeros WHERE k = 1 AND c < 0"
      })
  void pushdownKeepsTheAnswer(String query) throws SQLException {
    try (Statement statement = unpushed.createStatement()) {
      List<String> expected = TextRows.of(statement.executeQuery(query));

      assertThat(clients.query(query)).isNotEmpty().isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT d FROM zeros WHERE k = 1 ORDER BY c DESC, d DESC LIMIT 1",
        "SELECT DISTINCT ON (k) d FROM zeros WHERE k = 1 ORDER BY k, c DESC, d DESC"
      })
  void aReadThatReachesNoZeroStaysShort(String query) throws SQLException {
    assertThat(String.join("\n", clients.query("EXPLAIN ANALYZE " + query)))
        .contains("rows read: 1,");
  }

  @Test
  void namesThatNeedQuotesWork() throws SQLException {
    String key = " WHERE \"select\" = 1 AND \"Two Words\" = 'it''s'";
    clients.update(
        "INSERT INTO \"Odd_Table\" (\"select\", \"Two Words\", \"İ\") VALUES (1, 'it''s', 2)");
    clients.update("UPDATE \"Odd_Table\" SET \"a\"\"b; --\" = 3" + key);

    String query = "SELECT \"İ\", \"a\"\"b; --\" FROM \"Odd_Table\"" + key;
    assertThat(clients.query(query)).containsExactly("2 | 3");
    assertThat(clients.cql(query)).extracting(row -> row.getInt(1)).containsExactly(3);

    clients.update("DELETE FROM \"Odd_Table\"" + key);
    assertThat(clients.cql(query)).isEmpty();
  }
}
