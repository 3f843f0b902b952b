package io.ringsql.testing.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.script.Engine;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs scripts through a driver. A fetch size of 0 is the default one. */
public record JdbcEngine(Connection connection, int fetchSize) implements Engine {
  @Override
  public String store() throws SQLException {
    return connection.getMetaData().getURL().split(":", -1)[2];
  }

  @Override
  public Outcome execute(String sql, @Nullable List<Object> parameters, int maxRows)
      throws SQLException {
    return execute(connection, sql, parameters, fetchSize, maxRows, ResultSet::getString);
  }

  static Outcome execute(
      Connection connection,
      String sql,
      @Nullable List<Object> parameters,
      int fetchSize,
      int maxRows,
      TextRows.Getter getter)
      throws SQLException {
    try (Statement statement =
        parameters == null ? connection.createStatement() : connection.prepareStatement(sql)) {
      statement.setFetchSize(fetchSize);
      statement.setMaxRows(maxRows);
      boolean isQuery =
          parameters == null
              ? statement.execute(sql)
              : bind((PreparedStatement) statement, parameters).execute();
      List<String> rows = isQuery ? TextRows.of(statement.getResultSet(), getter) : List.of();
      Set<String> warnings = new HashSet<>();
      for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
        warnings.add(next.getSQLState());
      }
      return new Outcome(rows, statement.getUpdateCount(), warnings);
    }
  }

  @Override
  public Value evaluate(String expression) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      ResultSet row = statement.executeQuery("SELECT " + expression);
      assertThat(row.next()).isTrue();
      return new Value(row.getString(1), row.getMetaData().getColumnTypeName(1));
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, List<Object> parameters)
      throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      statement.setObject(i + 1, parameters.get(i));
    }
    return statement;
  }
}
