package io.ringsql.server.sql;

import io.ringsql.adapter.parse.shape.ScriptSplitter;
import io.ringsql.adapter.session.command.DefinitionListing;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.tools.output.Console;
import io.ringsql.tools.output.Format;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;

/** Runs statements in turn and prints their results and warnings, up to the first error. */
public record ScriptRunner(Connection connection, Format format, Console console) {

  /** Control characters other than tabs and line ends, which a terminal would obey. */
  private static final Pattern TERMINAL_CONTROL = Pattern.compile("(?!\\r?\\n|\\t)\\p{Cc}");

  /** Runs a script. An error names {@code source} and the line on which its statement starts. */
  public void runScript(String source, String script) {

    for (ScriptSplitter.Statement statement : ScriptSplitter.split(script)) {
      try {
        run(statement.sql());
      } catch (SQLException | RingSqlException e) {
        throw RingSqlException.from(e)
            .state()
            .error(e, "%s, line %d: %s", source, statement.line(), e.getMessage());
      }
    }
  }

  public void run(String sql) throws SQLException {
    if (format == Format.TABLE && ShellHelp.isAskedBy(sql)) {
      console.out().println(ShellHelp.TEXT);
      return;
    }
    try (Statement statement = connection.createStatement()) {
      boolean hasRows = statement.execute(sql);
      console.warn(statement.getWarnings());
      if (hasRows && format == Format.TABLE && listsStatements(sql, statement.getResultSet())) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          print(rows.getString(DefinitionListing.STATEMENT));
        }
      } else if (hasRows) {
        format.write(statement.getResultSet(), console);
      } else if (format == Format.TABLE) {
        long count = statement.getLargeUpdateCount();
        console.out().println(count == 0 ? "OK" : "OK, " + Console.rows(count));
      }
      console.checkOutput();
    }
  }

  private void print(String statement) {
    String shown = TERMINAL_CONTROL.matcher(statement).replaceAll("?");
    console.out().println(shown);
    console.out().println();
    if (!shown.equals(statement)) {
      console.remark("Control characters are shown as ?. --format json gives the exact text");
    }
  }

  /** Such a result is printed without a table around it, so that it can run again. */
  private static boolean listsStatements(String sql, ResultSet rows) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    return sql.matches("(?is)(DESC|SHOW).*")
        && columns.getColumnLabel(columns.getColumnCount()).equals(DefinitionListing.STATEMENT);
  }
}
