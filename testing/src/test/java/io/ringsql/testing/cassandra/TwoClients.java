package io.ringsql.testing.cassandra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.ringsql.storage.cassandra.TestCassandra;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** A new keyspace, as RingSQL and the plain Cassandra driver each see it. */
final class TwoClients implements AutoCloseable {
  private final TestCassandra cassandra;
  private final String keyspace;
  private final Connection connection;

  /** The plain driver runs {@code setup} before RingSQL connects. */
  TwoClients(TestCassandra cassandra, String... setup) throws SQLException {
    this.cassandra = cassandra;
    keyspace = cassandra.newKeyspace();
    for (String statement : setup) {
      cql(statement);
      cassandra.awaitSchemaAgreement();
    }
    connection = DriverManager.getConnection(url(cassandra) + "/" + keyspace + "?timeZone=UTC");
  }

  static String url(TestCassandra cassandra) {
    return "jdbc:ringsql:cassandra://" + cassandra.location();
  }

  String keyspace() {
    return keyspace;
  }

  Connection connection() {
    return connection;
  }

  List<Row> cql(String statement, Object... values) {
    return cassandra
        .session()
        .execute(SimpleStatement.newInstance(statement, values).setKeyspace(keyspace))
        .all();
  }

  /** Runs a query through the plain driver, and returns each row as Cassandra's own JSON. */
  List<String> cqlJson(String columnsAndRest) {
    return cql("SELECT JSON " + columnsAndRest).stream().map(row -> row.getString(0)).toList();
  }

  List<String> query(String sql) throws SQLException {
    return Jdbc.query(connection, sql);
  }

  int update(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return statement.executeUpdate();
    }
  }

  void assertRefused(String sql, String state, String... words) {
    SQLException error = catchThrowableOfType(SQLException.class, () -> update(sql));
    assertThat((Throwable) error).as("%s", sql).isNotNull().hasMessageContainingAll(words);
    assertThat(error.getSQLState()).as("%s", error.getMessage()).isEqualTo(state);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
