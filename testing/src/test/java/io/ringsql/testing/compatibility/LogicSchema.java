package io.ringsql.testing.compatibility;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fits the relational tables of one sqllogictest file to a keyspace.
 *
 * <ul>
 *   <li>A generated view is dropped with those that use it, whatever the order of the drops.
 *   <li>An index covers its first column only, and nothing is UNIQUE.
 *   <li>A FLOAT column is a DOUBLE, as it is in PostgreSQL.
 * </ul>
 */
final class LogicSchema {

  private static final Pattern CREATE_TABLE = Pattern.compile("CREATE TABLE (\\w+) ?\\((.*)\\)");
  private static final Pattern CREATE_INDEX =
      Pattern.compile("CREATE (?:UNIQUE )?INDEX (\\w+) (?i:ON) (\\w+) ?\\( *(\\w+).*");

  private static final Pattern DROP_VIEW = Pattern.compile("DROP VIEW (view_\\w+)");

  private final Statement statement;

  LogicSchema(Statement statement) {
    this.statement = statement;
  }

  void update(String sql) throws SQLException {
    Matcher match = CREATE_TABLE.matcher(sql);
    if (match.matches()) {
      statement.execute(sql.replace(" FLOAT", " DOUBLE").replace(" UNIQUE", ""));
    } else if (match.usePattern(CREATE_INDEX).matches()) {
      createIndex(match.group(1), match.group(2), match.group(3));
    } else if (match.usePattern(DROP_VIEW).matches()) {
      statement.execute("DROP VIEW IF EXISTS " + match.group(1) + " CASCADE");
    } else {
      statement.execute(sql.replaceFirst("^(UPDATE|DELETE) ", "$1 /*+ FULL_SCAN */ "));
    }
  }

  /** Several of a file's indexes may start with the same column, and one serves for all. */
  private void createIndex(String index, String table, String column) throws SQLException {
    statement.execute("CREATE INDEX IF NOT EXISTS %s ON %s (%s)".formatted(index, table, column));
  }
}
