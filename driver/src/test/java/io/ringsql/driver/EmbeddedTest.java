package io.ringsql.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a connection to an embedded store of its own, with one empty table. */
abstract class EmbeddedTest {
  @TempDir Path folder;
  Connection connection;
  Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection(url());
    statement = connection.createStatement();
    statement.execute("CREATE TABLE t (k INT, c INT, v TEXT, PRIMARY KEY ((k), c))");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  String url() {
    return "jdbc:ringsql:embedded:" + folder;
  }

  /** Writes rows 0 to {@code count - 1} of partition 1. */
  void fill(int count) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (k, c, v) VALUES (1, ?, ?)")) {
      for (int c = 0; c < count; c++) {
        insert.setInt(1, c);
        insert.setString(2, "v" + c);
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  List<String> query(String sql) throws SQLException {
    return rows(statement.executeQuery(sql));
  }

  /** Returns each row's values, or just those with the given labels, separated by bars. */
  static List<String> rows(ResultSet result, String... labels) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      int count = labels.length == 0 ? result.getMetaData().getColumnCount() : labels.length;
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 0; i < count; i++) {
          row.add(labels.length == 0 ? result.getString(i + 1) : result.getString(labels[i]));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  /** The first row of a query, on a statement that closes with the connection. */
  ResultSet firstRow(String sql) throws SQLException {
    ResultSet result = statement.executeQuery(sql);
    assertThat(result.next()).isTrue();
    return result;
  }

  static void assertFails(String state, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(state));
  }
}
