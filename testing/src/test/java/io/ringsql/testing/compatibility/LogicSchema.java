package io.ringsql.testing.compatibility;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fits the relational tables of one sqllogictest file to a keyspace.
 *
 * <ul>
 *   <li>A table without a primary key gets one. A query with a {@code *} is given a WITH clause
 *       that hides it.
 *   <li>A view becomes a WITH clause of each query that names it.
 *   <li>An index covers its first column only, and nothing is UNIQUE.
 *   <li>A FLOAT column is a DOUBLE, as it is in PostgreSQL.
 * </ul>
 */
final class LogicSchema {
  private static final String KEY = "added_key";
  private static final Pattern CREATE_TABLE = Pattern.compile("CREATE TABLE (\\w+) ?\\((.*)\\)");
  private static final Pattern CREATE_INDEX =
      Pattern.compile("CREATE (?:UNIQUE )?INDEX (\\w+) (?i:ON) (\\w+) ?\\( *(\\w+).*");
  private static final Pattern CREATE_VIEW = Pattern.compile("CREATE VIEW (\\w+) AS (.*)");
  private static final Pattern DROP_VIEW = Pattern.compile("DROP VIEW (IF EXISTS )?(\\w+)");
  private static final Pattern INSERT =
      Pattern.compile("INSERT INTO (\\w+) ?(?:\\(([^)]*)\\))? *(?:VALUES ?\\((.*)\\)|(SELECT.*))");
  private static final Pattern STAR = Pattern.compile("(SELECT|ALL|DISTINCT|[,.]) *\\*");

  private final Statement statement;
  private final String keyspace;
  private final Map<String, String> columnsOfKeyless = new LinkedHashMap<>();
  private final Map<String, String> views = new LinkedHashMap<>();
  private long lastKey;

  LogicSchema(Statement statement, String keyspace) {
    this.statement = statement;
    this.keyspace = keyspace;
  }

  /** Returns a query that means here what the given one means in the file. */
  String query(String sql) {
    Map<String, String> definitions = new LinkedHashMap<>();
    define(sql, definitions);
    return definitions.isEmpty()
        ? sql
        : definitions.entrySet().stream()
            .map(named -> named.getKey() + " AS (" + named.getValue() + ")")
            .collect(joining(", ", "WITH ", " " + sql));
  }

  void update(String sql) throws SQLException {
    Matcher match = CREATE_TABLE.matcher(sql);
    if (match.matches()) {
      createTable(match.group(1), match.group(2));
    } else if (match.usePattern(CREATE_INDEX).matches()) {
      createIndex(match.group(1), match.group(2), match.group(3));
    } else if (match.usePattern(CREATE_VIEW).matches()) {
      if (views.putIfAbsent(match.group(1), match.group(2)) != null) {
        throw new SQLException("The view exists");
      }
    } else if (match.usePattern(DROP_VIEW).matches()) {
      if (views.remove(match.group(2)) == null && match.group(1) == null) {
        throw new SQLException("There is no such view");
      }
    } else if (match.usePattern(INSERT).matches()) {
      insert(match.group(1), match.group(2), match.group(3), match.group(4));
    } else {
      statement.execute(sql.replaceFirst("^(UPDATE|DELETE) ", "$1 /*+ FULL_SCAN */ "));
    }
  }

  /** Adds what a query names, each after what it names in turn. */
  private void define(String sql, Map<String, String> definitions) {
    boolean hasStar = STAR.matcher(sql).find();
    for (String word : sql.split("\\W+", -1)) {
      if (views.containsKey(word)) {
        define(views.get(word), definitions);
        definitions.put(word, views.get(word));
      } else if (hasStar && columnsOfKeyless.containsKey(word)) {
        definitions.put(
            word, "SELECT %s FROM %s.%s".formatted(columnsOfKeyless.get(word), keyspace, word));
      }
    }
  }

  private void createTable(String table, String columns) throws SQLException {
    String definition = columns.replace(" FLOAT", " DOUBLE").replace(" UNIQUE", "");
    if (columns.contains("PRIMARY KEY")) {
      statement.execute("CREATE TABLE %s (%s)".formatted(table, definition));
      columnsOfKeyless.remove(table);
    } else {
      statement.execute(
          "CREATE TABLE %s (%s, %s BIGINT PRIMARY KEY)".formatted(table, definition, KEY));
      columnsOfKeyless.put(
          table,
          Arrays.stream(columns.split(",", -1))
              .map(column -> column.strip().split(" ", 2)[0])
              .collect(joining(", ")));
    }
  }

  /** Several of a file's indexes may start with the same column, and one serves for all. */
  private void createIndex(String index, String table, String column) throws SQLException {
    statement.execute("CREATE INDEX IF NOT EXISTS %s ON %s (%s)".formatted(index, table, column));
  }

  private void insert(String table, String named, String values, String select)
      throws SQLException {
    String columns = named == null ? "" : "(" + named + ")";
    String rows = select == null ? "VALUES (" + values + ")" : query(select);
    if (columnsOfKeyless.containsKey(table)) {
      columns = "(%s, %s)".formatted(named == null ? columnsOfKeyless.get(table) : named, KEY);
      rows =
          select == null
              ? "VALUES (%s, %d)".formatted(values, lastKey + 1)
              : "SELECT *, %d + ROW_NUMBER() OVER () FROM (%s) AS given".formatted(lastKey, rows);
    }
    lastKey += statement.executeUpdate("INSERT INTO %s %s %s".formatted(table, columns, rows));
  }
}
