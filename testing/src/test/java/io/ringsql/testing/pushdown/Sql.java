package io.ringsql.testing.pushdown;

import io.ringsql.testing.script.TextRows;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;

/** A statement being put together, with the values of its parameters. */
final class Sql {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT);

  private final StringBuilder text = new StringBuilder();
  private final List<Object> parameters = new ArrayList<>();

  Sql add(String more) {
    text.append(more);
    return this;
  }

  <T> Sql list(List<T> items, String separator, Consumer<T> writer) {
    for (int i = 0; i < items.size(); i++) {
      add(i == 0 ? "" : separator);
      writer.accept(items.get(i));
    }
    return this;
  }

  /** Returns a copy with more text at its start. */
  Sql after(String start) {
    Sql copy = new Sql().add(start + text);
    copy.parameters.addAll(parameters);
    return copy;
  }

  Sql parameter(Object value) {
    parameters.add(value);
    return add("?");
  }

  Sql literal(Object value) {
    return add(spell(value));
  }

  /** Returns a query's rows, or the update count as the only line. */
  List<String> run(Connection connection, int fetchSize) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(text.toString())) {
      statement.setFetchSize(fetchSize);
      for (int i = 0; i < parameters.size(); i++) {
        statement.setObject(i + 1, parameters.get(i));
      }
      return statement.execute()
          ? TextRows.of(statement.getResultSet())
          : List.of(String.valueOf(statement.getUpdateCount()));
    }
  }

  @Override
  public String toString() {
    return text + " " + parameters.stream().map(Sql::spell).toList();
  }

  private static String spell(Object value) {
    if (value instanceof String || value instanceof UUID) {
      return "'" + value.toString().replace("'", "''") + "'";
    }
    if (value instanceof Float) {
      return "CAST('" + value + "' AS REAL)";
    }
    if (value instanceof Double number) {
      boolean plain = Double.isFinite(number) && number != 0;
      return plain ? String.format(Locale.ROOT, "%e", number) : "CAST('" + value + "' AS DOUBLE)";
    }
    if (value instanceof byte[] bytes) {
      return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }
    if (value instanceof LocalDate) {
      return "DATE '" + value + "'";
    }
    if (value instanceof LocalTime time) {
      return "TIME '" + TIME.format(time) + "'";
    }
    if (value instanceof Instant) {
      return "TIMESTAMPTZ '" + value + "'";
    }
    if (value instanceof LocalDateTime moment) {
      return "TIMESTAMP '" + moment.toLocalDate() + " " + TIME.format(moment) + "'";
    }
    return String.valueOf(value);
  }
}
