package io.ringsql.server.command;

import io.ringsql.adapter.session.Session;
import io.ringsql.server.csv.CsvImport;
import io.ringsql.server.csv.CsvSource;
import io.ringsql.server.output.Console;
import io.ringsql.storage.schema.Table;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Load a CSV file into a table. A bad row loads nothing.")
final class ImportCommand extends Subcommand {
  @Mixin StoreArgument store = new StoreArgument();

  @Parameters(index = "1", paramLabel = "TABLE", description = "TABLE or KEYSPACE.TABLE")
  String table = "";

  @Parameters(
      index = "2",
      paramLabel = "FILE",
      description = "CSV in UTF-8, plain or .gz, whose first line names the columns.")
  Path file = Path.of("");

  @Option(
      names = "--last-wins",
      description = "Let a row replace an earlier one of the file that has the same primary key.")
  boolean lastWins;

  @Override
  void run(Console console) {
    CsvSource source = CsvSource.of(file);
    try (Session session = store.open()) {
      Table target = StoreArgument.table(session, table);
      long rows = new CsvImport(session, target, source).run(lastWins);
      console.out().println("Loaded " + Console.rows(rows) + " into " + target.qualifiedName());
    }
  }
}
