package io.ringsql.tools.csv;

import static io.ringsql.storage.type.Identifiers.quote;
import static java.util.stream.Collectors.joining;

import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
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
        .columns()
        .forEach(
            column ->
                parts.add(
                    quote(column.name()) + " " + column.type().cqlName().toUpperCase(Locale.ROOT)));
    return parts.add("PRIMARY KEY (" + key + ")").toString();
  }

  static String insert(Table table, List<TableColumn> columns) {
    return "INSERT INTO "
        + name(table)
        + " ("
        + names(columns)
        + ") VALUES "
        + columns.stream().map(column -> "?").collect(joining(", ", "(", ")"));
  }

  static String anyRow(Table table) {
    return "SELECT 1 FROM " + name(table) + " LIMIT 1";
  }

  private static String name(Table table) {
    return quote(table.keyspace()) + "." + quote(table.name());
  }

  private static String names(List<TableColumn> columns) {
    return columns.stream().map(column -> quote(column.name())).collect(joining(", "));
  }
}
