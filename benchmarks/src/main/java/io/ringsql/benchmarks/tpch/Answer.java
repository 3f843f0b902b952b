package io.ringsql.benchmarks.tpch;

import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows in order. A value is a {@link BigDecimal}, a {@link Double} or text. */
public record Answer(List<List<Object>> rows) implements Serializable {
  /** Only for a DOUBLE, which DuckDB makes of a quotient, and Trino of Cassandra's DECIMAL. */
  private static final double RELATIVE_ERROR = 1e-10;

  public static Answer of(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int columns = result.getMetaData().getColumnCount();
      List<List<Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
          row.add(comparable(result.getObject(column)));
        }
        rows.add(row);
      }
      return new Answer(rows);
    }
  }

  private static Object comparable(@Nullable Object value) {
    if (value instanceof Double) {
      return value;
    }
    return value instanceof Number ? new BigDecimal(value.toString()) : String.valueOf(value);
  }

  /** Describes the first thing in which the given answer is not this one. */
  public Optional<String> difference(Answer given) {
    if (rows.size() != given.rows.size()) {
      return Optional.of("%s rows, and not %s".formatted(given.rows.size(), rows.size()));
    }
    for (int row = 0; row < rows.size(); row++) {
      if (!same(rows.get(row), given.rows.get(row))) {
        return Optional.of(
            "%s in row %s, and not %s".formatted(given.rows.get(row), row + 1, rows.get(row)));
      }
    }
    return Optional.empty();
  }

  private static boolean same(List<Object> right, List<Object> given) {
    return right.size() == given.size()
        && IntStream.range(0, right.size()).allMatch(i -> sameValue(right.get(i), given.get(i)));
  }

  private static boolean sameValue(Object right, Object given) {
    if (right instanceof BigDecimal exact && given instanceof BigDecimal other) {
      return exact.compareTo(other) == 0;
    }
    if (right instanceof Number number && given instanceof Number other) {
      double error = Math.abs(number.doubleValue() - other.doubleValue());
      return error <= Math.abs(number.doubleValue()) * RELATIVE_ERROR;
    }
    return right.equals(given);
  }
}
