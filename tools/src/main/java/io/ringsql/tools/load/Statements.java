package io.ringsql.tools.load;

import static io.ringsql.storage.type.Identifiers.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.StructType;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** The SQL that an import runs. Names come from a file, so each is quoted. */
final class Statements {
  private Statements() {}

  static String create(Table table) {
    StringJoiner key = new StringJoiner(", ").add("(" + names(table.partitionKey()) + ")");
    table.clustering().forEach(column -> key.add(quote(column.name())));
    StringJoiner parts = new StringJoiner(",\n  ", "CREATE TABLE " + name(table) + " (\n  ", "\n)");
    table
        .visibleColumns()
        .forEach(
            column ->
                parts.add(
                    typed(
                        column.name(),
                        requireNonNullElse(column.rules().jsonType(), column.type().cqlName()))));
    return (table.hasHiddenKey() ? parts : parts.add("PRIMARY KEY (" + key + ")")).toString();
  }

  static String create(String keyspace, StructType type) {
    String name = quote(keyspace) + "." + quote(requireNonNull(type.name()));
    return Streams.zip(
            type.fieldNames().stream(),
            type.parts().stream().map(DataType::cqlName),
            Statements::typed)
        .collect(joining(",\n  ", "CREATE TYPE " + name + " (\n  ", "\n)"));
  }

  /** Writes a type in capitals, but for the quoted names in it. */
  private static String typed(String name, String type) {
    String[] pieces = type.split("\"", -1);
    for (int i = 0; i < pieces.length; i += 2) {
      pieces[i] = pieces[i].toUpperCase(Locale.ROOT);
    }
    return quote(name) + " " + String.join("\"", pieces);
  }

  static String insert(Table table, List<TableColumn> columns) {
    return "INSERT INTO "
        + name(table)
        + " ("
        + names(columns)
        + (columns.stream().anyMatch(column -> column.rules().identity() != null)
            ? ") OVERRIDING SYSTEM VALUE VALUES "
            : ") VALUES ")
        + columns.stream().map(column -> "?").collect(joining(", ", "(", ")"));
  }

  /** Returns a query for some counters of the row or partition that has a key. */
  static String totals(Table table, List<TableColumn> counters, List<TableColumn> key) {
    return "SELECT " + names(counters) + " FROM " + name(table) + where(key) + " LIMIT 1";
  }

  static String add(Table table, List<TableColumn> counters, List<TableColumn> key) {
    String additions =
        counters.stream()
            .map(counter -> "%1$s = %1$s + CAST(? AS BIGINT)".formatted(quote(counter.name())))
            .collect(joining(", "));
    return "UPDATE " + name(table) + " SET " + additions + where(key);
  }

  static String clear(Table table, List<TableColumn> counters, List<TableColumn> key) {
    return "DELETE " + names(counters) + " FROM " + name(table) + where(key);
  }

  static String anyRow(Table table) {
    return "SELECT 1 FROM " + name(table) + " LIMIT 1";
  }

  private static String where(List<TableColumn> key) {
    return key.stream()
        .map(column -> quote(column.name()) + " = ?")
        .collect(joining(" AND ", " WHERE ", ""));
  }

  private static String name(Table table) {
    return quote(table.keyspace()) + "." + quote(table.name());
  }

  private static String names(List<TableColumn> columns) {
    return columns.stream().map(column -> quote(column.name())).collect(joining(", "));
  }
}
