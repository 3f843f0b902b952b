package io.ringsql.server.command;

import io.ringsql.adapter.parse.shape.Shape;
import io.ringsql.driver.link.ConnectionLink;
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
    description =
        "Save a query's rows as CSV, JSON or Parquet. A failure leaves the file as it was.",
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
      description = "Ends in .parquet, or in .csv, .jsonl or .json, which may add .gz.")
  Path file = Path.of("");

  @Option(
      names = "--format",
      paramLabel = "csv|jsonl|json|parquet|table",
      description = "Default: what the file's name says")
  @Nullable Format format;

  @Override
  void run(Console console) throws IOException, SQLException {
    try (ResultFile target = ResultFile.open(file, format);
        Connection connection = store.connect();
        Statement statement = connection.createStatement();
        ResultSet rows = execute(connection, statement)) {
      console.warn(statement.getWarnings());
      long count = target.write(rows, connection.unwrap(ConnectionLink.class)::schema);
      console.out().println("Exported " + Console.rows(count) + " to " + file);
    }
  }

  /** Refuses a write with RETURNING too, since a failure of the file would lose its rows. */
  private ResultSet execute(Connection connection, Statement statement) throws SQLException {
    Shape shape = Shape.of(query);
    if (!shape.returnsRows() || shape.changesRows()) {
      // A query with a misspelled first word should be reported as the syntax error that it is.
      connection.prepareStatement(query).close();
      throw SqlState.NOT_A_QUERY.error("The statement is not a query, so it was not run");
    }
    return statement.executeQuery(query);
  }
}
