package io.ringsql.server.sql;

import static java.util.stream.Collectors.toSet;

import io.ringsql.adapter.session.settings.Names;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the names that can complete a word. It asks each time, so it knows of new tables. */
final class SchemaNames {

  private static final Pattern NAME = Pattern.compile("\"(?:[^\"]|\"\")++\"|\\w++");

  private record Column(String keyspace, String table, String name) {}

  private SchemaNames() {}

  /**
   * Returns what may follow {@code qualifier}, which is the name before a dot or else empty. The
   * columns are those of the tables in {@code statement}, or of the keyspace if it names none yet.
   */
  static SortedSet<String> after(String qualifier, String statement, Connection connection)
      throws SQLException {
    List<Column> all = columns(connection);
    SortedSet<String> names = new TreeSet<>();
    all.stream()
        .filter(column -> column.keyspace().equals(folded(qualifier)))
        .forEach(column -> names.add(column.table()));
    if (!names.isEmpty()) {
      return names;
    }

    String current =
        connection.getSchema() == null ? "" : Names.quoteIfNeeded(connection.getSchema());
    Set<String> words =
        NAME.matcher(statement)
            .results()
            .map(MatchResult::group)
            .map(SchemaNames::folded)
            .collect(toSet());
    List<Column> near = all.stream().filter(column -> column.keyspace().equals(current)).toList();
    List<Column> named =
        all.stream()
            .filter(
                column -> column.keyspace().equals(current) || words.contains(column.keyspace()))
            .filter(column -> words.contains(column.table()))
            .toList();
    (named.isEmpty() ? near : named).forEach(column -> names.add(column.name()));
    if (qualifier.isEmpty()) {
      near.forEach(column -> names.add(column.table()));
      all.forEach(column -> names.add(column.keyspace()));
    }
    return names;
  }

  private static List<Column> columns(Connection connection) throws SQLException {
    List<Column> columns = new ArrayList<>();
    try (ResultSet rows = connection.getMetaData().getColumns(null, null, "%", "%")) {
      while (rows.next()) {
        columns.add(
            new Column(
                Names.quoteIfNeeded(rows.getString("TABLE_SCHEM")),
                Names.quoteIfNeeded(rows.getString("TABLE_NAME")),
                Names.quoteIfNeeded(rows.getString("COLUMN_NAME"))));
      }
    }
    return columns;
  }

  private static String folded(String word) {
    return word.startsWith("\"") ? word : word.toLowerCase(Locale.ROOT);
  }
}
