package io.ringsql.server.command;

import io.ringsql.storage.error.SqlState;
import io.ringsql.tools.output.Console;
import io.ringsql.tools.output.Format;
import io.ringsql.tools.output.ResultFile;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Save a query's rows as CSV or JSON Lines. A failure leaves the file as it was.",
    footer = {
      "%nExample:",
      "  ringsql export jdbc:ringsql:ring://127.0.0.1/air \\",
      "    \"SELECT * FROM flights WHERE origin = 'SFO'\" sfo.csv"
    })
final class ExportCommand extends Subcommand {
  @Mixin StoreArgument store = new StoreArgument();

  @Parameters(
      index = "1",
      paramLabel = "QUERY",
      description = "For a whole table: SELECT /*+ FULL_SCAN */ * FROM t")
  String query = "";

  @Parameters(
      index = "2",
      paramLabel = "FILE",
      description = "Ends in .csv, .jsonl or .json, and then in .gz to be compressed.")
  Path file = Path.of("");

  @Option(
      names = "--format",
      paramLabel = "csv|jsonl|json|table",
      description = "Default: what the file's name says")
  @Nullable Format format;

  @Override
  void run(Console console) throws IOException, SQLException {
    try (ResultFile target = ResultFile.open(file, format);
        Connection connection = store.connect();
        Statement statement = connection.createStatement();
        ResultSet rows = execute(statement)) {
      console.warn(statement.getWarnings());
      long count = target.write(rows);
      console.out().println("Exported " + Console.rows(count) + " to " + file);
    }
  }

  /** The driver refuses any other kind of statement before it runs, but in JDBC's terms. */
  private ResultSet execute(Statement statement) throws SQLException {
    try {
      return statement.executeQuery(query);
    } catch (SQLException e) {
      if (SqlState.NOT_A_QUERY.code().equals(e.getSQLState())) {
        throw SqlState.NOT_A_QUERY.error(e, "The statement is not a query, so it was not run");
      }
      throw e;
    }
  }
}
