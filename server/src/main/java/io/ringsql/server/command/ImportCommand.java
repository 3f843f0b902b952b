package io.ringsql.server.command;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.settings.Names;
import io.ringsql.server.csv.CsvImport;
import io.ringsql.server.csv.CsvSource;
import io.ringsql.server.csv.DateFormat;
import io.ringsql.server.csv.Dialect;
import io.ringsql.server.csv.ImportOptions;
import io.ringsql.server.csv.NewTable;
import io.ringsql.server.output.Console;
import io.ringsql.server.sql.Shell;
import io.ringsql.storage.error.SqlState;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
  private static final String NAME = "\"(?:[^\"]|\"\")++\"|[^\".]++";
  private static final Pattern TABLE = Pattern.compile("(?:(" + NAME + ")\\.)?(" + NAME + ")");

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
      names = "--thousands",
      description = "Read 1,234 as 1234. With --decimal-comma, read 1.234 so.")
  boolean thousands;

  @Option(
      names = "--all-rows",
      description = "Load a row even if it looks like a total, a note or a second header.")
  boolean allRows;

  @Override
  void run(Console console) {
    if (key == null && !textColumns.isEmpty()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "--text needs --key: a table that exists has its types");
    }
    CsvSource source = CsvSource.of(file);
    ImportOptions options = new ImportOptions(dialect(), lastWins, skipBad, Shell.isAtTerminal());
    try (Session session = store.open()) {
      CsvImport csv = new CsvImport(session, options, console);
      long rows =
          key == null
              ? csv.into(StoreArgument.table(session, table), source)
              : csv.into(newTable(session, key), source);
      console
          .out()
          .println(
              "Loaded "
                  + Console.rows(rows)
                  + " into "
                  + StoreArgument.table(session, table).qualifiedName());
    }
  }

  private Dialect dialect() {
    DateFormat dates = dateFormat == null ? null : new DateFormat(dateFormat, firstYear);
    return new Dialect(
        encoding,
        delimiter == null ? null : character(delimiter),
        headerLine,
        dates,
        decimalComma,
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

  private NewTable newTable(Session session, String primaryKey) {
    Matcher parts = TABLE.matcher(table);
    if (!parts.matches()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "'%s' is not a table's name: write TABLE or KEYSPACE.TABLE", table);
    }
    String keyspace = parts.group(1) == null ? session.keyspace() : Names.fold(parts.group(1));
    if (keyspace == null) {
      throw SqlState.NO_SUCH_KEYSPACE.error("No keyspace is in use: write KEYSPACE.%s", table);
    }
    return NewTable.of(keyspace, Names.fold(parts.group(2)), primaryKey, textColumns);
  }
}
