package io.ringsql.server.command;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.settings.ConnectionUrl;
import io.ringsql.server.csv.CsvImport;
import io.ringsql.server.csv.CsvSource;
import io.ringsql.server.csv.DateFormat;
import io.ringsql.server.csv.Destination;
import io.ringsql.server.csv.Dialect;
import io.ringsql.server.csv.Dialect.DecimalMark;
import io.ringsql.server.csv.ImportOptions;
import io.ringsql.server.csv.NewTable;
import io.ringsql.server.csv.OpenStore;
import io.ringsql.server.csv.RemoteServer;
import io.ringsql.server.output.Console;
import io.ringsql.server.sql.Shell;
import io.ringsql.storage.error.SqlState;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Load a CSV file into a table. A bad row loads nothing.",
    footer = {
      "%nExamples:",
      "  ringsql import jdbc:ringsql:ring://127.0.0.1 air.flights flights.csv.gz",
      "  ringsql import jdbc:ringsql:embedded:data airports airports.csv --key iata"
    })
final class ImportCommand extends Subcommand {

  @Mixin StoreArgument store = new StoreArgument();

  @Parameters(index = "1", paramLabel = "TABLE", description = "TABLE or KEYSPACE.TABLE")
  String table = "";

  @Parameters(
      index = "2",
      paramLabel = "FILE",
      description = "CSV, plain or .gz, with a header that names the columns.")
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
      description = "With --key: make these columns TEXT, whatever they look like.")
  List<String> textColumns = new ArrayList<>();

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
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1252 or UTF-16. The default is UTF-8.")
  Charset encoding = StandardCharsets.UTF_8;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "One character, or 'tab'. The header shows a comma, semicolon or tab.")
  @Nullable String delimiter;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The header's line. All above it is skipped.")
  int headerLine;

  @Option(
      names = "--date-format",
      paramLabel = "PATTERN",
      description = "For dates that do not start with their year, such as dd/MM/yyyy.")
  @Nullable String dateFormat;

  @Option(
      names = "--first-year",
      paramLabel = "YEAR",
      description = "The earliest year that yy in --date-format can mean.")
  @Nullable Integer firstYear;

  @Option(names = "--decimal-comma", description = "Read 1,5 as one and a half.")
  boolean decimalComma;

  @Option(
      names = "--decimal-point",
      description = "Read 1.234 as a fraction even where that is in doubt.")
  boolean decimalPoint;

  @Option(
      names = "--thousands",
      description = "Read 1,234 as 1234. With --decimal-comma, read 1.234 so.")
  boolean thousands;

  @Option(
      names = "--all-rows",
      description = "Load a row even if it looks like a total, a note or a second header.")
  boolean allRows;

  @Override
  void run(Console console) throws SQLException {
    if (key == null && !textColumns.isEmpty()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "--text needs --key: a table that exists has its types");
    }
    CsvSource source = CsvSource.of(file);
    ImportOptions options = new ImportOptions(dialect(), lastWins, skipBad, Shell.isAtTerminal());
    if (ConnectionUrl.parse(store.url, new Properties()).target().scheme().equals("avatica")) {
      try (Connection connection = store.connect()) {
        load(source, new RemoteServer(connection), options, console);
      }
    } else {
      try (Session session = key == null ? store.open() : store.openOrStart()) {
        load(source, new OpenStore(session), options, console);
      }
    }
  }

  private void load(
      CsvSource source, Destination destination, ImportOptions options, Console console) {
    CsvImport csv = new CsvImport(destination, options, console);
    TableArgument target = TableArgument.parse(table, destination.keyspace());
    long rows =
        key == null
            ? csv.into(destination.table(target.keyspace(), target.name()), source)
            : csv.into(NewTable.of(target.keyspace(), target.name(), key, textColumns), source);
    console
        .out()
        .println(
            "Loaded " + Console.rows(rows) + " into " + target.keyspace() + "." + target.name());
  }

  private DecimalMark decimalMark() {
    if (decimalComma && decimalPoint) {
      throw SqlState.INVALID_ARGUMENT.error("Give --decimal-comma or --decimal-point, not both");
    }
    if (decimalComma) {
      return DecimalMark.COMMA;
    }
    return decimalPoint ? DecimalMark.POINT : DecimalMark.UNSTATED;
  }

  private Dialect dialect() {
    DateFormat dates = dateFormat == null ? null : new DateFormat(dateFormat, firstYear);
    return new Dialect(
        encoding,
        delimiter == null ? null : character(delimiter),
        headerLine,
        dates,
        decimalMark(),
        thousands,
        allRows);
  }

  private static char character(String delimiter) {
    if (delimiter.equalsIgnoreCase("tab") || delimiter.equals("\\t")) {
      return '\t';
    } else if (delimiter.length() != 1 || "\"\r\n".contains(delimiter)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "--delimiter takes 'tab', or one character that is not a quote or a line break");
    }
    return delimiter.charAt(0);
  }
}
