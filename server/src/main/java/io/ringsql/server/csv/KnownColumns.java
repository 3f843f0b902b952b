package io.ringsql.server.csv;

import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns that a file is expected to have, before it is read.
 *
 * @param names in the order of a file that has no header
 * @param complete false if they are only the key of a table that is yet to be made
 */
record KnownColumns(List<String> names, boolean complete) {
  /** Cassandra's tools write the key and then the other columns by name, as it lists them. */
  static KnownColumns of(Table table, Origin origin) {
    Stream<Column> columns =
        origin.isTool()
            ? Stream.concat(
                table.primaryKey().stream(),
                table.columns().stream()
                    .filter(column -> !column.isKey())
                    .sorted(Comparator.comparing(Column::name)))
            : table.columns().stream();
    return new KnownColumns(columns.map(Column::name).toList(), true);
  }

  /** Returns the words that tell how to load a file whose first line is a row. */
  String noHeaderAdvice(Origin origin) {
    if (!complete) {
      return "If the file has no header, name its fields with --columns";
    }
    return origin.isTool()
        ? "If the file has no header, give --no-header"
        : "If the file has no header, give "
            + Origin.CQLSH.advice()
            + ", and otherwise --no-header";
  }
}
