package io.ringsql.testing.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.script.Engine;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.adapter.type.value.Zones;
import io.ringsql.storage.type.Bytes;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.postgresql.PGConnection;

/** Runs scripts through pgJDBC, and writes the values that it decodes as the scripts do. */
public record PgJdbcEngine(Connection connection) implements Engine {
  private static final Map<String, String> TYPE_NAMES =
      Map.of(
          "bool",
          "BOOLEAN",
          "bytea",
          "BLOB",
          "float4",
          "FLOAT",
          "float8",
          "DOUBLE",
          "int4",
          "INT",
          "int8",
          "BIGINT",
          "numeric",
          "DECIMAL",
          "timestamptz",
          "TIMESTAMP");

  @Override
  public String store() {
    return "postgres";
  }

  @Override
  public Outcome execute(String sql, List<Object> parameters, int maxRows) throws SQLException {
    List<Object> bound =
        parameters == null
            ? null
            : parameters.stream()
                .map(each -> each instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : each)
                .toList();
    // pgJDBC would cut a batch at its semicolons, which CQL does not need.
    String whole = sql.contains("APPLY BATCH") ? sql.replaceAll(";(?=\\s|$)", " ") : sql;
    return JdbcEngine.execute(connection, whole, bound, 0, maxRows, this::text);
  }

  @Override
  public Value evaluate(String expression) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      ResultSet row = statement.executeQuery("SELECT " + expression);
      assertThat(row.next()).isTrue();
      String type = row.getMetaData().getColumnTypeName(1);
      return new Value(text(row, 1), TYPE_NAMES.getOrDefault(type, type.toUpperCase(Locale.ROOT)));
    }
  }

  private String text(ResultSet row, int column) throws SQLException {
    Object value = value(row, column);
    String zone = connection.unwrap(PGConnection.class).getParameterStatus("TimeZone");
    return value == null ? null : ValueText.format(value, Zones.named(zone));
  }

  private static Object value(ResultSet row, int column) throws SQLException {
    if (row.getObject(column) == null) {
      return null;
    }
    String type = row.getMetaData().getColumnTypeName(column);
    if (type.startsWith("_")) {
      List<Object> elements = new ArrayList<>();
      for (ResultSet items = row.getArray(column).getResultSet(); items.next(); ) {
        elements.add(value(items, 2));
      }
      return elements;
    }
    return switch (type) {
      case "timestamptz" -> row.getObject(column, OffsetDateTime.class).toInstant();
      case "timestamp" -> row.getObject(column, LocalDateTime.class);
      case "date" -> row.getObject(column, LocalDate.class);
      case "time" -> row.getObject(column, LocalTime.class);
      case "bytea" -> Bytes.copyOf(row.getBytes(column));
      case "interval" -> row.getString(column);
      default -> row.getObject(column);
    };
  }
}
