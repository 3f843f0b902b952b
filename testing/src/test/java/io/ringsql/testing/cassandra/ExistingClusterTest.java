package io.ringsql.testing.cassandra;

import static io.ringsql.storage.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.schema.Summary;
import io.ringsql.testing.script.TextRows;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** RingSQL as one client among others of a cluster that it did not set up. */
final class ExistingClusterTest {
  private static TwoClients clients;

  @BeforeAll
  static void fill() throws SQLException {
    clients =
        new TwoClients(
            TestCassandra.shared(),
            "CREATE TABLE book (shelf int, id int, title text, PRIMARY KEY (shelf, id))",
            """
            CREATE MATERIALIZED VIEW by_title AS SELECT * FROM book
            WHERE shelf IS NOT NULL AND id IS NOT NULL AND title IS NOT NULL
            PRIMARY KEY (title, shelf, id)\
            """,
            "INSERT INTO book (shelf, id, title) VALUES (1, 7, 'Emma')",
            "CREATE TABLE counted (k int PRIMARY KEY, v text)",
            "INSERT INTO counted (k, v) VALUES (1, 'one')",
            "CREATE TABLE queue (k int, c int, PRIMARY KEY (k, c))");
  }

  @AfterAll
  static void close() throws SQLException {
    clients.close();
  }

  @Test
  void aViewIsReadByItsOwnKeyAndNeverWritten() throws SQLException {
    assertThat(tableTypes(clients.keyspace(), "b%")).containsExactlyInAnyOrder("TABLE", "VIEW");
    assertThat(clients.query("SELECT id FROM by_title WHERE title = 'Emma'")).containsExactly("7");

    clients.assertRefused(
        "INSERT INTO by_title (title, shelf, id) VALUES ('Kim', 1, 8)", "42000", "read-only");
    clients.assertRefused("DELETE FROM by_title WHERE title = 'Emma'", "42000", "read-only");
  }

  @Test
  void aSummaryHasOneHiddenTableAndKnowsOfATruncate() throws SQLException {
    clients.cql("CREATE TABLE summed (k int PRIMARY KEY)");
    clients.update("CREATE MATERIALIZED VIEW sums AS SELECT COUNT(*) AS n FROM summed WHERE k = 1");
    // As a client leaves it that is killed between a switch and the drop.
    clients.cql("CREATE TABLE ringsql_summary_00000000000000ff (k int PRIMARY KEY)");
    assertThat(tableTypes(clients.keyspace(), "ringsql%")).isEmpty();

    try (Store other =
        new StoreTarget("cassandra", TestCassandra.shared().location()).open(Sandbox.TIMEOUT)) {
      Summary summary = other.schema().summary(clients.keyspace(), "sums");
      assertThat(summary.isIntactIn(other.schema())).isTrue();
      clients.update("TRUNCATE summed");
      assertThat(summary.isIntactIn(other.refreshSchema(Sandbox.TIMEOUT))).isFalse();
    }

    clients.update("INSERT INTO summed VALUES (1)");
    clients.update("REFRESH MATERIALIZED VIEW sums");
    assertThat(clients.query("TABLE sums")).containsExactly("1");
    assertThat(
            clients.cql(
                "SELECT table_name FROM system_schema.tables WHERE keyspace_name = ?",
                clients.keyspace()))
        .filteredOn(row -> row.getString(0).startsWith("ringsql_summary_"))
        .hasSize(1);
  }

  @Test
  void aTruncateInCqlEndsTheUseOfASummaryAtOnce() throws SQLException {
    String count = "SELECT COUNT(*) FROM emptied";
    clients.update("CREATE TABLE emptied (k int PRIMARY KEY) WITH scannable = true");
    clients.cql("INSERT INTO emptied (k) VALUES (1)");
    clients.update(
        "CREATE MATERIALIZED VIEW remains GRACE PERIOD 1h AS SELECT COUNT(*) AS n FROM emptied");
    clients.cql("INSERT INTO emptied (k) VALUES (2)");
    assertThat(clients.query(count)).containsExactly("1");

    clients.cql("TRUNCATE emptied");
    assertThat(clients.query(count)).containsExactly("0");

    clients.update("REFRESH MATERIALIZED VIEW remains");
    clients.cql("INSERT INTO emptied (k) VALUES (3)");
    assertThat(clients.query(count)).containsExactly("0");
    clients.update("DROP MATERIALIZED VIEW remains");
  }

  @Test
  void systemKeyspacesHoldSystemTables() throws SQLException {
    for (String keyspace : List.of("system", "system_schema", "system_auth")) {
      assertThat(tableTypes(keyspace, "%")).as("%s", keyspace).containsOnly("SYSTEM TABLE");
    }
    assertThat(clients.query("SELECT data_center FROM \"system\".\"local\" WHERE key = 'local'"))
        .containsExactly(TestCassandra.DATACENTER);
  }

  @Test
  void anotherClientsDefinitionsShowWithoutReconnecting() throws Exception {
    clients.cql("CREATE TABLE late (k int PRIMARY KEY)");
    clients.cql("INSERT INTO late (k) VALUES (1)");
    assertThat(clients.query("SELECT * FROM late WHERE k = 1")).containsExactly("1");

    clients.cql("ALTER TABLE late ADD v text");
    clients.cql("UPDATE late SET v = 'added' WHERE k = 1");
    assertThat(clients.query("SELECT v FROM late WHERE k = 1")).containsExactly("added");

    clients.cql("ALTER TABLE late DROP v");
    assertThat(clients.query("SELECT * FROM late WHERE k = 1")).containsExactly("1");

    clients.cql("ALTER TABLE late ADD w int");
    await(() -> clients.query("SELECT * FROM late WHERE k = 1").equals(List.of("1 | NULL")));

    clients.cql("DROP TABLE late");
    assertThatThrownBy(() -> clients.query("SELECT * FROM late WHERE k = 1"))
        .hasFieldOrPropertyWithValue("SQLState", "42P01");
  }

  @Test
  void aTableThatAnotherClientRemakesIsReadWithItsNewTypes() throws SQLException {
    clients.cql("CREATE TABLE remade (k int PRIMARY KEY, v int)");
    clients.update("INSERT INTO remade VALUES (1, 2)");
    assertThat(clients.query("SELECT v FROM remade WHERE k = 1")).containsExactly("2");

    clients.cql("DROP TABLE remade");
    clients.cql("CREATE TABLE remade (k int PRIMARY KEY, v text)");
    clients.cql("INSERT INTO remade (k, v) VALUES (1, 'four')");
    assertThat(clients.query("SELECT v FROM remade WHERE k = 1")).containsExactly("four");
  }

  @Test
  void aWarningAboutAReadReachesTheStatement() throws SQLException {
    int pastTheTombstoneThreshold = 1_100;
    for (int c = 0; c < pastTheTombstoneThreshold; c++) {
      clients.cql("DELETE FROM queue WHERE k = 1 AND c = ?", c);
    }
    try (Statement statement = clients.connection().createStatement()) {
      assertThat(TextRows.of(statement.executeQuery("SELECT c FROM queue WHERE k = 1"))).isEmpty();

      assertThat((Throwable) statement.getWarnings())
          .hasMessageContaining("tombstone")
          .hasFieldOrPropertyWithValue("SQLState", "01000");
    }
  }

  @Test
  void aWarningAboutADefinitionReachesTheStatement() throws SQLException {
    try (Statement statement = clients.connection().createStatement()) {
      statement.execute(
          "CREATE KEYSPACE %s_b WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2}"
              .formatted(clients.keyspace()));

      assertThat((Throwable) statement.getWarnings())
          .hasMessageContaining("higher than the number of nodes")
          .hasFieldOrPropertyWithValue("SQLState", "01000");
    }
  }

  @Test
  void aKeyLookupIsOneSinglePartitionRead() throws SQLException {
    long reads = count("local_read_latency");
    long scans = count("local_scan_latency");
    try (PreparedStatement lookup =
        clients.connection().prepareStatement("SELECT v FROM counted WHERE k = ?")) {
      for (int run = 1; run <= 3; run++) {
        lookup.setInt(1, 1);
        assertThat(TextRows.of(lookup.executeQuery())).containsExactly("one");

        assertThat(count("local_read_latency")).isEqualTo(reads + run);
        assertThat(count("local_scan_latency")).isEqualTo(scans);
      }
    }

    assertThat(clients.query("SELECT /*+ FULL_SCAN */ v FROM counted")).containsExactly("one");
    assertThat(count("local_scan_latency")).isGreaterThan(scans);
  }

  @Test
  void anotherPartitionerIsRefusedByName() {
    try (TestCassandra other = TestCassandra.partitionedBy("RandomPartitioner")) {
      assertThatThrownBy(() -> DriverManager.getConnection(TwoClients.url(other)))
          .isInstanceOf(SQLException.class)
          .hasMessageContainingAll("RandomPartitioner", "Murmur3Partitioner");
    }
  }

  /** Returns how many operations on the table {@code counted} one of Cassandra's metrics saw. */
  private static long count(String metric) {
    List<Row> rows =
        clients.cql(
            "SELECT \"count\" FROM system_views.%s WHERE keyspace_name = ? AND table_name = 'counted'"
                .formatted(metric),
            clients.keyspace());
    return rows.get(0).getLong(0);
  }

  private static List<String> tableTypes(String keyspace, String pattern) throws SQLException {
    List<String> types = new ArrayList<>();
    try (ResultSet tables =
        clients.connection().getMetaData().getTables(null, keyspace, pattern, null)) {
      while (tables.next()) {
        types.add(tables.getString("TABLE_TYPE"));
      }
    }
    return types;
  }
}
