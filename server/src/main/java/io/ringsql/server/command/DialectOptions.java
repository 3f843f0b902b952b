package io.ringsql.server.command;

import io.ringsql.storage.error.SqlState;
import io.ringsql.tools.csv.CsvDialect;
import io.ringsql.tools.csv.CsvDialect.DecimalMark;
import io.ringsql.tools.csv.DateFormat;
import io.ringsql.tools.csv.EpochUnit;
import io.ringsql.tools.csv.Producer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a CSV file is written. */
final class DialectOptions {
  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      description =
          "What wrote the file: cqlsh, cqlsh-legacy (on Python before 3.10), dsbulk, or plain to take backslashes and other text as they are.")
  @Nullable String producer;

  @Option(
      names = "--no-header",
      description = "The first line is a row, with all the table's columns.")
  boolean noHeader;

  @Option(
      names = "--columns",
      paramLabel = "COLUMN",
      split = ",",
      description = "The first line is a row, with these columns in this order.")
  @Nullable List<String> columns;

  @Option(
      names = "--null",
      paramLabel = "WORD",
      description = "What stands for NULL, unless it is in quotes. The default is an empty field.")
  @Nullable String nullWord;

  @Option(
      names = "--epoch",
      paramLabel = "UNIT",
      description =
          "Read a number in a TIMESTAMP or DATE column as so many of these since 1970: ${COMPLETION-CANDIDATES}.")
  @Nullable EpochUnit epoch;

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

  private DecimalMark decimalMark() {
    if (decimalComma && decimalPoint) {
      throw SqlState.INVALID_ARGUMENT.error("Give --decimal-comma or --decimal-point, not both");
    }
    if (decimalComma) {
      return DecimalMark.COMMA;
    }
    return decimalPoint ? DecimalMark.POINT : DecimalMark.UNSTATED;
  }

  CsvDialect dialect() {
    List<String> names = null;
    if (noHeader || columns != null) {
      if (headerLine != 0) {
        throw SqlState.INVALID_ARGUMENT.error(
            "--header-line is for a file with a header: leave out --no-header and --columns");
      }
      names = columns == null ? List.of() : columns.stream().map(String::strip).toList();
    }
    DateFormat dates = dateFormat == null ? null : new DateFormat(dateFormat, firstYear);
    return new CsvDialect(
        producer == null ? Producer.UNSTATED : Producer.named(producer),
        names,
        nullWord,
        epoch,
        encoding,
        delimiter == null ? null : character(delimiter),
        headerLine,
        dates,
        decimalMark(),
        thousands,
        allRows);
  }

  private char character(String delimiter) {
    if (delimiter.equalsIgnoreCase("tab") || delimiter.equals("\\t")) {
      return '\t';
    } else if (delimiter.length() != 1 || "\"\r\n".contains(delimiter)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "--delimiter takes 'tab', or one character that is not a quote or a line break");
    }
    if (delimiter.equals("\\") && producer != null && Producer.named(producer) != Producer.PLAIN) {
      throw SqlState.INVALID_ARGUMENT.error(
          "--delimiter cannot be the escape of --dialect %s", producer);
    }
    return delimiter.charAt(0);
  }
}
