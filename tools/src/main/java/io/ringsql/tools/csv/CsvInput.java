package io.ringsql.tools.csv;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.execute.buffer.TemporaryBytes;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableBuilder;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.tools.load.ImportSource;
import io.ringsql.tools.load.NewTable;
import io.ringsql.tools.load.ProgressBar;
import io.ringsql.tools.load.SourceRows;
import io.ringsql.tools.output.Console;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CSV file to import, and how it is written. */
public final class CsvInput implements ImportSource {
  private final CsvDialect dialect;
  private final TemporaryBytes scratch = new TemporaryBytes(1 << 16);
  private CsvSource source;

  /** The key of the table that was defined from the file, if one was. */
  private @Nullable KnownColumns newKey;

  public CsvInput(CsvSource source, CsvDialect dialect) {
    this.source = source;
    this.dialect = dialect;
  }

  @Override
  public Table define(NewTable wanted, ProgressBar progress, Console console) {
    source = source.copyTo(scratch);
    newKey = new KnownColumns(wanted.primaryKey(), false);
    try (CsvFile file = new CsvFile(source, dialect, newKey)) {
      return infer(wanted, file, progress, console);
    }
  }

  @Override
  public SourceRows<?> open(Table table, ZoneId zone) {
    KnownColumns known = newKey == null ? KnownColumns.of(table, dialect.producer()) : newKey;
    CsvFile file = new CsvFile(source, dialect, known);
    try {
      return new CsvRows(table, known, file, dialect, zone);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public void close() {
    scratch.close();
  }

  /** Reads the whole file, and returns the table that holds it. */
  private Table infer(NewTable wanted, CsvFile file, ProgressBar progress, Console console) {
    List<String> names = file.header().names().stream().map(NewTable::fold).toList();
    for (String column :
        Iterables.concat(wanted.primaryKey(), wanted.textColumns(), wanted.timestampColumns())) {
      if (wanted.textColumns().contains(column) && wanted.timestampColumns().contains(column)) {
        throw SqlState.INVALID_ARGUMENT.error(
            "--text and --timestamp both name %s", ValueText.excerpt(column));
      }
      if (!names.contains(column)) {
        throw SqlState.NO_SUCH_COLUMN.error(
            "%s: the header lacks the column %s", file.headerPlace(), ValueText.excerpt(column));
      }
    }
    List<ColumnTypeInference> inferences =
        names.stream().map(column -> new ColumnTypeInference(dialect)).toList();
    long rows = 0;
    for (CsvRecord fields = file.next(); fields != null; fields = file.next()) {
      if (file.fault(fields) == null) {
        for (int i = 0; i < names.size(); i++) {
          inferences.get(i).see(fields.get(i), fields.line());
        }
      }
      progress.show("Reading", ++rows, file::fractionRead);
    }
    if (rows == 0) {
      throw SqlState.INVALID_DATA.error(
          "%s: no row follows%s, so the types are unknown",
          file.place(file.header().line()), file.header().inFile() ? " the header" : "");
    }
    file.checkSettled(wanted.primaryKey());
    progress.clear();
    TableBuilder table = Table.builder(wanted.keyspace(), wanted.name());
    for (int i = 0; i < names.size(); i++) {
      if (!names.get(i).isEmpty()) {
        table.column(names.get(i), typeOf(wanted, names.get(i), inferences.get(i), console));
      }
    }
    return wanted.withKey(table);
  }

  /** Remarks on text that the user is likely to take for numbers. */
  private static ScalarType typeOf(
      NewTable wanted, String column, ColumnTypeInference inference, Console console) {
    ScalarType type = inference.type();
    if (wanted.textColumns().contains(column)) {
      return ScalarType.TEXT;
    } else if (wanted.timestampColumns().contains(column)) {
      return ScalarType.TIMESTAMP;
    } else if ((type == ScalarType.DOUBLE || type == ScalarType.DECIMAL)
        && wanted.partitionKey().contains(column)) {
      console.remark(
          "Column " + column + " is TEXT because it is in the partition key, and no INT or BIGINT");
      return ScalarType.TEXT;
    } else if (inference.firstOutlier() != null) {
      console.remark("Column " + column + " is TEXT because of " + inference.firstOutlier());
    }
    return type;
  }
}
