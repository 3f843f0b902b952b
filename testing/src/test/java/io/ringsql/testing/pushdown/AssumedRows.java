package io.ringsql.testing.pushdown;

import io.ringsql.adapter.plan.estimate.TableStatistics;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Has the planner take some tables for large ones, until it is closed. */
final class AssumedRows implements AutoCloseable {
  private final List<String> properties = new ArrayList<>();

  AssumedRows(Connection connection, Map<String, Long> rows) throws SQLException {
    String keyspace = connection.getSchema();
    rows.forEach(
        (table, count) -> {
          String property = TableStatistics.ASSUMED_ROWS + "." + keyspace + "." + table;
          System.setProperty(property, count.toString());
          properties.add(property);
        });
  }

  @Override
  public void close() {
    properties.forEach(System::clearProperty);
  }
}
