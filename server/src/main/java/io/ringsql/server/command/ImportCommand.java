package io.ringsql.server.command;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.driver.link.ConnectionLink;
import io.ringsql.server.sql.Shell;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.tools.csv.CsvInput;
import io.ringsql.tools.csv.CsvSource;
import io.ringsql.tools.load.Destination;
import io.ringsql.tools.load.ImportOptions;
import io.ringsql.tools.load.ImportSource;
import io.ringsql.tools.load.NewTable;
import io.ringsql.tools.load.OpenStore;
import io.ringsql.tools.load.RemoteServer;
import io.ringsql.tools.load.TableImport;
import io.ringsql.tools.output.Console;
import io.ringsql.tools.parquet.ParquetInput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description =
        "Load a CSV or Parquet file into a table, which is created if it is missing. A bad row loads nothing.",
    footer = {
      "%nExamples:",
      "  ringsql import jdbc:ringsql:ring://127.0.0.1 air.flights flights.csv.gz",
      "  ringsql import jdbc:ringsql:embedded:data airports airports.csv --key iata",
      "  ringsql import jdbc:ringsql:embedded:data trips trips.parquet --key id",
      "  ringsql import jdbc:ringsql:embedded:data users users.csv --dialect cqlsh"
    })
final class ImportCommand extends Subcommand {

  private static final Set<String> FOR_PARQUET =
      Set.of("--key", "--text", "--last-wins", "--skip-bad", "--format");

  @Mixin StoreArgument store = new StoreArgument();

  @Parameters(index = "1", paramLabel = "TABLE", description = "TABLE or KEYSPACE.TABLE")
  String table = "";

  @Parameters(
      index = "2",
      paramLabel = "FILE",
      description = "CSV, plain or .gz, with a header. Or a .parquet file, or a folder of them.")
  Path file = Path.of("");

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "Create the table with this primary key, such as '(origin), departed, id'.")
  @Nullable String key;

  @Option(
      names = "--text",
      paramLabel = "COLUMN",
      split = ",",
      description = "In a new table, make these columns TEXT, whatever they look like.")
  List<String> textColumns = new ArrayList<>();

  @Option(
      names = "--timestamp",
      paramLabel = "COLUMN",
      split = ",",
      description = "In a new table, make these columns TIMESTAMP, as numbers need for --epoch.")
  List<String> timestampColumns = new ArrayList<>();

  @Option(
      names = "--last-wins",
      description = "Let a row replace an earlier one of the file that has the same primary key.")
  boolean lastWins;

  @Option(
      names = "--skip-bad",
      paramLabel = "FILE",
      description = "Load the good rows, and save the bad ones in this new file.")
  @Nullable Path skipBad;

  @Option(
      names = "--format",
      paramLabel = "csv|parquet",
      description =
          "Default: parquet for a folder or a name that ends in .parquet, and otherwise csv")
  @Nullable FileFormat format;

  @Mixin DialectOptions form = new DialectOptions();

  enum FileFormat {
    CSV,
    PARQUET
  }

  @Override
  void run(Console console) throws SQLException {
    try (ImportSource source = isParquet() ? parquet() : csv()) {
      connectAndLoad(source, console);
    }
  }

  private boolean isParquet() {
    return format == null
        ? Files.isDirectory(file) || ParquetInput.isNamedSo(file)
        : format == FileFormat.PARQUET;
  }

  private ImportSource csv() {
    if (key != null) {
      checkOptionsForNewTable();
    }
    return new CsvInput(CsvSource.of(file), form.dialect());
  }

  private ImportSource parquet() {
    for (OptionSpec given : requireNonNull(spec).commandLine().getParseResult().matchedOptions()) {
      if (!FOR_PARQUET.contains(given.longestName())) {
        throw SqlState.INVALID_ARGUMENT.error(
            "%s is for CSV files. A Parquet file has its own names and types", given.longestName());
      }
    }
    if (skipBad != null && !ParquetInput.isNamedSo(skipBad)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The bad rows of a Parquet file are saved as Parquet: give --skip-bad a name that ends in .parquet");
    }
    return new ParquetInput(file);
  }

  private void connectAndLoad(ImportSource source, Console console) throws SQLException {
    ImportOptions options = new ImportOptions(lastWins, skipBad, Shell.isAtTerminal());
    StoreTarget target = ConnectionUrl.parse(store.url, new Properties()).target();
    if (target.scheme().equals("avatica")) {
      CommandUrl url = CommandUrl.of(store.url);
      try (Connection connection = url.connect()) {
        ConnectionLink link = connection.unwrap(ConnectionLink.class);
        ZoneId zone = url.parsed().settings().timeZone();
        Destination server =
            new RemoteServer(
                connection, link::schema, zone, connection.isReadOnly(), connection.getSchema());
        load(source, server, options, console);
      }
    } else {
      try (Session session = store.openOrStart()) {
        load(source, new OpenStore(session), options, console);
      }
    }
  }

  private void checkOptionsForNewTable() {
    if (form.noHeader && form.columns == null) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A new table needs names for its columns: give --columns");
    } else if (form.epoch != null && timestampColumns.isEmpty()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "--epoch cannot tell times from other numbers in a new table: name them with --timestamp");
    }
  }

  private void load(
      ImportSource source, Destination destination, ImportOptions options, Console console) {
    TableImport importer = new TableImport(destination, options, console);
    TableArgument target = TableArgument.parse(table, destination.keyspace());
    Table existing =
        key == null
            ? destination.schema().findTable(target.keyspace(), target.name()).orElse(null)
            : null;
    long rows;
    if (existing == null) {
      checkOptionsForNewTable();
      rows =
          importer.into(
              NewTable.of(target.keyspace(), target.name(), key, textColumns, timestampColumns),
              source);
    } else if (textColumns.isEmpty() && timestampColumns.isEmpty()) {
      rows = importer.into(existing, source);
    } else {
      throw SqlState.INVALID_ARGUMENT.error(
          "%s is for a new table, but %s exists and has its types",
          textColumns.isEmpty() ? "--timestamp" : "--text", existing.qualifiedName());
    }
    console
        .out()
        .println(
            "Loaded " + Console.rows(rows) + " into " + target.keyspace() + "." + target.name());
  }
}
