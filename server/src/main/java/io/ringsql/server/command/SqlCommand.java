package io.ringsql.server.command;

import io.ringsql.server.sql.OpenTransaction;
import io.ringsql.server.sql.ScriptRunner;
import io.ringsql.server.sql.Shell;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.tools.output.Console;
import io.ringsql.tools.output.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Open the shell, or run SQL from -e, -f or standard input up to its first error.",
    footer = {
      "%nExample:",
      "  ringsql sql",
      "  ringsql sql jdbc:ringsql:ring://127.0.0.1 -f schema.sql",
      "  ringsql sql --format csv -e \"SELECT * FROM airports WHERE iata = 'SFO'\""
    })
final class SqlCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "URL", description = "Default: ${DEFAULT-VALUE}")
  String url = "jdbc:ringsql:embedded:ringsql-data";

  @Option(names = "-e", paramLabel = "SQL", description = "Statements to run, after any file's.")
  List<String> statements = new ArrayList<>();

  @Option(names = "-f", paramLabel = "FILE", description = "A script to run, in UTF-8.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "table|csv|json|jsonl",
      description = "How a script's results are written. Default: table")
  Format format = Format.TABLE;

  @Override
  void run(Console console) throws IOException, SQLException {
    if (format == Format.PARQUET) {
      throw SqlState.INVALID_ARGUMENT.error(
          "Parquet is written only to a file: use ringsql export");
    }
    CommandUrl store = CommandUrl.of(url);
    List<Script> scripts = scripts();
    try (Connection connection = store.connect()) {
      if (scripts.isEmpty()) {
        store.openShell();
      }
      ScriptRunner runner = new ScriptRunner(connection, format, console);
      try {
        scripts.forEach(script -> runner.runScript(script.source(), script.text()));
      } catch (RingSqlException e) {
        throw OpenTransaction.isOn(connection)
            ? e.state().error(e, "%s%nThe open transaction was rolled back", e.getMessage())
            : e;
      }
      if (OpenTransaction.isOn(connection)) {
        throw OpenTransaction.leftOpenError();
      }
    }
  }

  /** Reads every script before any runs, so that a missing file changes nothing. */
  private List<Script> scripts() {
    List<Script> scripts = new ArrayList<>();
    for (Path file : files) {
      scripts.add(Script.read(file));
    }
    statements.forEach(sql -> scripts.add(new Script("-e", sql)));
    if (scripts.isEmpty() && !Shell.isAtTerminal()) {
      scripts.add(Script.read("standard input", System.in::readAllBytes));
    }
    return scripts;
  }
}
