package io.ringsql.benchmarks.tpch;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** TPC-H in an in-memory DuckDB, whose answers count as the right ones. */
public final class DuckDb implements AutoCloseable {
  private final TpchFiles files;
  private final Connection connection;

  public DuckDb(TpchFiles files) throws SQLException {
    this.files = files;
    connection = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = connection.createStatement()) {
      for (Relation table : Relation.values()) {
        statement.execute(table.createWithoutKey());
        statement.execute(
            "COPY %s FROM %s (HEADER)".formatted(table.tableName(), literal(files.of(table))));
      }
    }
  }

  public List<Pass> passes(int count) throws IOException, SQLException {
    return Pass.repeat(count, connection, TpchQuery.all());
  }

  public void applyChanges() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      Changes.applyInDuckDb(files, statement);
    }
  }

  static String literal(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
