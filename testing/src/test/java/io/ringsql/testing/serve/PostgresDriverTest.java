package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.TestServer.assertFails;
import static io.ringsql.testing.serve.TestServer.query;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.testing.script.TextRows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What pgJDBC does beyond running statements. */
final class PostgresDriverTest {
  private static TestServer server;

  @BeforeAll
  static void start() {
    server = new TestServer("jdbc:ringsql:memory:postgres-driver?fullScan=warn");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void aBatchIsAllOrNothing() throws SQLException {
    try (Connection connection = DriverManager.getConnection(server.postgresUrl())) {
      TestServer.fill(connection, 2000);
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO t VALUES (1, ?, ?)")) {
        for (int c : new int[] {-1, -2, 5}) {
          insert.setInt(1, c);
          insert.setNull(2, Types.VARCHAR);
          insert.addBatch();
        }
        assertFails("23505", insert::executeBatch);
      }
      connection.setAutoCommit(false);
      try (Statement scan = connection.createStatement()) {
        scan.setFetchSize(300);
        ResultSet rows = scan.executeQuery("SELECT c FROM t");
        assertThat(scan.getWarnings().getSQLState()).isEqualTo("01R01");
        assertThat(TextRows.of(rows)).hasSize(2000).startsWith("0");
      }
    }
  }

  @Test
  void aStatementIsPreparedAgainWhenItsColumnsChange() throws SQLException {
    try (Connection connection =
            DriverManager.getConnection(server.postgresUrl() + "&prepareThreshold=1");
        Connection other = server.connect("");
        PreparedStatement read = connection.prepareStatement("SELECT * FROM grows WHERE k = 1");
        PreparedStatement json = connection.prepareStatement("INSERT INTO grows JSON ?")) {
      other.createStatement().execute("CREATE TABLE grows (k INT PRIMARY KEY)");
      json.setString(1, "{\"k\": 1}");
      assertThat(json.executeUpdate()).isOne();
      assertThat(TextRows.of(read.executeQuery())).containsExactly("1");
      other.createStatement().execute("ALTER TABLE grows ADD v TEXT");
      assertThat(TextRows.of(read.executeQuery())).containsExactly("1 | NULL");
    }
  }

  @Test
  void autosaveKeepsATransactionGoing() throws SQLException {
    String url = server.postgresUrl() + "&autosave=always&cleanupSavepoints=true";
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute("CREATE TABLE saved (k INT PRIMARY KEY)");
      statement.execute("INSERT INTO saved VALUES (1)");
      assertFails("23505", () -> statement.execute("INSERT INTO saved VALUES (1)"));
      connection.commit();
      assertThat(query(connection, "SELECT k FROM saved")).containsExactly("1");
    }
  }
}
