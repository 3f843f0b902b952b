package io.ringsql.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class ConnectionTest extends EmbeddedTest {
  @Test
  void rollbackFailsOnceAfterAWriteWhichStays() throws SQLException {
    assertThat(connection.getAutoCommit()).isTrue();
    connection.setAutoCommit(false);
    connection.rollback();
    fill(1);

    assertFails("25000", connection::rollback);

    connection.rollback();
    assertThat(query("SELECT v FROM t WHERE k = 1")).containsExactly("v0");
  }

  @Test
  void commitLeavesNothingToRollBack() throws SQLException {
    connection.setAutoCommit(false);
    fill(1);

    connection.commit();
    connection.rollback();

    assertThat(connection.getAutoCommit()).isFalse();
    assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_NONE);
  }

  @Test
  void readOnlyRefusesWritesAndDdl() throws SQLException {
    connection.setReadOnly(true);

    assertFails("25006", () -> fill(1));
    assertFails("25006", () -> statement.execute("DROP TABLE t"));
    assertThat(connection.getMetaData().isReadOnly()).isTrue();
  }

  @Test
  void aKeyspaceIsASchema() throws SQLException {
    statement.execute(
        "CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    assertThat(connection.getSchema()).isEqualTo("public");

    statement.execute("USE other");

    assertThat(connection.getSchema()).isEqualTo("other");
    assertFails("3F000", () -> connection.setSchema("missing"));
  }

  @Test
  void connectionsShareAFolderAndItOutlivesThem() throws SQLException {
    try (Connection second = DriverManager.getConnection(url())) {
      second.createStatement().execute("INSERT INTO t (k, c) VALUES (1, 7)");
    }
    assertThat(query("SELECT c FROM t WHERE k = 1")).containsExactly("7");

    connection.close();
    connection = DriverManager.getConnection(url());

    assertThat(rows(connection.createStatement().executeQuery("SELECT c FROM t WHERE k = 1")))
        .containsExactly("7");
  }

  @Test
  void closingClosesStatementsAndResults() throws SQLException {
    fill(3);
    ResultSet result = firstRow("SELECT c FROM t WHERE k = 1");
    assertThat(connection.isValid(0)).isTrue();

    connection.close();

    assertThat(connection.isValid(0)).isFalse();
    assertThat(statement.isClosed()).isTrue();
    assertFails("HY010", result::next);
    assertFails("08003", () -> statement.execute("SELECT 1"));
    assertFails("08003", connection::createStatement);
  }

  @Test
  void aScrollableResultIsDowngradedWithAWarning() throws SQLException {
    Statement scrolling =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);

    assertThat(scrolling.getResultSetType()).isEqualTo(ResultSet.TYPE_FORWARD_ONLY);
    assertThat(connection.getWarnings().getSQLState()).isEqualTo("01R02");
  }

  @Test
  void aBadUrlFailsWithItsState() throws SQLException {
    assertFails("HY024", () -> DriverManager.getConnection(url() + "?fullScan=maybe"));
    assertFails("08001", () -> DriverManager.getConnection("jdbc:ringsql:other://127.0.0.1"));
    assertThat(new RingDriver().connect("jdbc:other:x", null)).isNull();
  }

  @Test
  void propertiesAreDescribed() {
    assertThat(new RingDriver().getPropertyInfo(url(), null))
        .filteredOn(info -> info.name.equals("fullScan"))
        .singleElement()
        .satisfies(
            info -> {
              assertThat(info.value).isEqualTo("reject");
              assertThat(info.choices).containsExactly("reject", "warn", "allow");
            });
  }
}
