package io.ringsql.testing.cassandra;

import static io.ringsql.testing.cassandra.Jdbc.query;
import static io.ringsql.testing.cassandra.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.cassandra.TestCassandra;
import java.io.BufferedReader;
import java.net.InetAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One node in each of two data centres, and a client at each. */
@Tag("cluster")
final class TwoDatacentersTest {
  private static TestCassandra cassandra;
  private static Connection near;
  private static Connection far;

  @BeforeAll
  static void start() throws SQLException {
    cassandra = TestCassandra.across(TestCassandra.DATACENTER, "far");
    near = connect(0, "");
    far = connect(1, "");
    run(near, "CREATE KEYSPACE everywhere");
  }

  @AfterAll
  static void stop() throws SQLException {
    near.close();
    far.close();
    cassandra.close();
  }

  @Test
  void incrementsFromBothAreAllCounted() throws Exception {
    run(near, "CREATE TABLE everywhere.counts (k INT PRIMARY KEY, n INT, a INT, b INT)");
    run(near, "INSERT INTO everywhere.counts VALUES (1, 0, 0, 0)");
    // Threads of one process take turns at a row, which would hide a lost update.
    Process other = Increments.start(url(1, ""), "everywhere.counts", "b", 150);
    try {
      BufferedReader said = other.inputReader();
      assertThat(said.readLine()).isEqualTo("ready");
      int unknown =
          Increments.run(near, "everywhere.counts", "a", 150) + Integer.parseInt(said.readLine());
      int counted =
          Integer.parseInt(query(far, "SELECT n FROM everywhere.counts WHERE k = 1").get(0));
      System.out.printf(
          "300 increments counted as %d, with %d of unknown outcome%n", counted, unknown);
      assertThat(counted).isEqualTo(300);
    } finally {
      other.destroyForcibly();
    }
  }

  @Test
  void aReadSeesTheOtherDatacentersLastWrite() throws SQLException {
    run(near, "CREATE TABLE everywhere.latest (k INT PRIMARY KEY, n INT)");
    for (int i = 0; i < 200; i++) {
      run(near, "INSERT INTO everywhere.latest VALUES (1, " + i + ")");
      assertThat(query(far, "SELECT n FROM everywhere.latest WHERE k = 1")).containsExactly("" + i);
    }
  }

  @Test
  void aSimpleKeyspaceWorksAtEveryLevel() throws SQLException {
    run(near, "CREATE KEYSPACE plain WITH replication = " + simple(1));
    run(near, "CREATE TABLE plain.t (k INT PRIMARY KEY, n INT)");
    for (String level : List.of("QUORUM", "LOCAL_QUORUM", "LOCAL_ONE")) {
      try (Connection client = connect(1, "?consistency=" + level)) {
        for (int k = 0; k < 12; k++) {
          run(client, "INSERT INTO plain.t VALUES (" + k + ", 1)");
          assertThat(run(client, "UPDATE plain.t SET n = n + 1 WHERE k = " + k)).isOne();
        }
        assertThat(query(client, "SELECT /*+ FULL_SCAN */ SUM(n) FROM plain.t"))
            .containsExactly("24");
      }
    }
  }

  @Test
  void theFactorOfAKeyspaceWithRowsIsNotRaised() throws SQLException {
    run(near, "CREATE KEYSPACE raised WITH replication = " + simple(1));
    run(near, "CREATE TABLE raised.t (k INT PRIMARY KEY)");
    run(near, "INSERT INTO raised.t VALUES (1)");
    assertThatThrownBy(() -> run(near, "ALTER KEYSPACE raised WITH replication = " + simple(2)))
        .hasFieldOrPropertyWithValue("SQLState", "0A001")
        .hasMessageContaining("nodetool repair");
    run(near, "DELETE FROM raised.t WHERE k = 1");
    run(near, "ALTER KEYSPACE raised WITH replication = " + simple(2));
  }

  @Test
  void anIndexIsReadyInBothWhenItIsMade() throws SQLException {
    TestCassandra.assumeVersion5();
    run(near, "CREATE TABLE everywhere.indexed (k INT PRIMARY KEY, n INT)");
    run(near, "INSERT INTO everywhere.indexed VALUES (1, 7), (2, 8)");
    run(near, "CREATE INDEX ON everywhere.indexed (n)");
    assertThat(query(near, "SELECT k FROM everywhere.indexed WHERE n = 7")).containsExactly("1");
  }

  @Test
  void aConnectionIsValidWhileTheNodesDisagreeOnTheSchema() throws Exception {
    InetAddress peer = InetAddress.getByName("127.0.0.2");
    String update = "UPDATE system.peers SET schema_version = ? WHERE peer = ?";
    UUID agreed =
        cassandra.session().execute("SELECT schema_version FROM system.local").one().getUuid(0);
    cassandra.session().execute(update, UUID.randomUUID(), peer);
    try {
      // The Java driver's own wait for agreement is ten seconds.
      assertThat(near.isValid(8)).isTrue();
    } finally {
      cassandra.session().execute(update, agreed, peer);
    }
  }

  private static String simple(int factor) {
    return "{'class': 'SimpleStrategy', 'replication_factor': " + factor + "}";
  }

  private static String url(int node, String properties) {
    return "jdbc:ringsql:cassandra://" + cassandra.location(node) + properties;
  }

  private static Connection connect(int node, String properties) throws SQLException {
    return DriverManager.getConnection(url(node, properties));
  }
}
