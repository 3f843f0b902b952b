package io.ringsql.tools.parquet;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableBuilder;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.tools.load.FieldNames;
import io.ringsql.tools.load.ImportSource;
import io.ringsql.tools.load.NewTable;
import io.ringsql.tools.load.ProgressBar;
import io.ringsql.tools.load.SourceRows;
import io.ringsql.tools.output.Console;
import io.ringsql.tools.output.TableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** A Parquet file to import, or a folder of them as Spark writes it. */
public final class ParquetInput implements ImportSource {
  private static final Pattern NAME =
      Pattern.compile("(?i)\\.(parq|parquet(\\.(gz|gzip|snappy|zst|zstd))?)\\z");

  private final Path path;
  private final List<ParquetRows.Part> parts = new ArrayList<>();
  private final MessageType schema;
  private final List<FieldDecoder> decoders;

  /** Reads the files' footers. */
  public ParquetInput(Path path) {
    this.path = path;
    List<Path> files = Files.isDirectory(path) ? filesIn(path) : List.of(path);
    try (ParquetFile first = new ParquetFile(files.get(0))) {
      this.schema = first.schema();
    }
    long rows = 0;
    boolean allFromExport = true;
    for (Path each : files) {
      try (ParquetFile file = new ParquetFile(each)) {
        file.checkReadable();
        allFromExport &= file.isFromExport();
        if (!file.schema().getFields().equals(schema.getFields())) {
          throw SqlState.INVALID_DATA.error(
              "%s and %s differ in their columns. Import them one at a time", files.get(0), each);
        }
        parts.add(new ParquetRows.Part(each, rows, file.rowCount()));
        rows += file.rowCount();
      }
    }
    if (schema.getFieldCount() == 0) {
      throw SqlState.INVALID_DATA.error("%s has no columns", path);
    }
    PrimitiveDecoders primitives = new PrimitiveDecoders(/* hasInfinities= */ !allFromExport);
    this.decoders = schema.getFields().stream().map(field -> decoder(field, primitives)).toList();
  }

  /** Says whether a name is one that Parquet files are given. */
  public static boolean isNamedSo(Path path) {
    return NAME.matcher(path.toString()).find();
  }

  @Override
  public Table define(NewTable wanted, ProgressBar progress, Console console) {
    List<String> names = names().stream().map(NewTable::fold).toList();
    for (String column : Iterables.concat(wanted.primaryKey(), wanted.textColumns())) {
      if (!names.contains(column)) {
        throw SqlState.NO_SUCH_COLUMN.error(
            "%s lacks the column %s", path, ValueText.excerpt(column));
      }
    }
    TableBuilder table = Table.builder(wanted.keyspace(), wanted.name());
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      DataType type = decoders.get(i).type();
      LogicalTypeAnnotation meaning = schema.getType(i).getLogicalTypeAnnotation();
      if (wanted.textColumns().contains(name)) {
        type = ScalarType.TEXT;
      } else if (type == ScalarType.DECIMAL && wanted.partitionKey().contains(name)) {
        // A DECIMAL partition key cannot be looked up.
        boolean whole =
            meaning instanceof DecimalLogicalTypeAnnotation decimal && decimal.getScale() == 0;
        type = whole ? ScalarType.VARINT : ScalarType.TEXT;
        console.remark(
            TableWriter.visible(
                "Column " + name + " is " + type + " because it is in the partition key"));
      } else if (type == ScalarType.TEXT
          && meaning instanceof JsonLogicalTypeAnnotation
          && !wanted.primaryKey().contains(name)) {
        table.rules(name, ColumnRules.NONE.withSize(ColumnRules.TypeSize.JSON));
      }
      table.column(name, type);
    }
    return wanted.withKey(table);
  }

  @Override
  public SourceRows<?> open(Table table, ZoneId zone) {
    FieldNames names =
        new FieldNames(
            names(),
            path.toString(),
            "the file",
            (column, name) -> NewTable.fold(column).equals(NewTable.fold(name)),
            "");
    return new ParquetRows(parts, schema, decoders, table, names, zone);
  }

  private List<String> names() {
    return schema.getFields().stream().map(Type::getName).toList();
  }

  private FieldDecoder decoder(Type field, PrimitiveDecoders primitives) {
    if (field.getName().isBlank()) {
      throw SqlState.INVALID_DATA.error("%s has a column with no name", path);
    }
    try {
      return FieldDecoder.of(field, primitives);
    } catch (RingSqlException e) {
      throw e.state().error(e, "%s, column %s: %s", path, field.getName(), e.getMessage());
    }
  }

  /** Writers start the names of their markers and checksums with an underscore or a dot. */
  private static List<Path> filesIn(Path folder) {
    List<Path> files;
    try (Stream<Path> entries = Files.list(folder)) {
      files =
          entries
              .filter(
                  entry ->
                      Files.isDirectory(entry)
                          || !entry.getFileName().toString().matches("(?s)[._].*"))
              .sorted()
              .toList();
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot read %s: %s", folder, e);
    }
    if (files.isEmpty()) {
      throw SqlState.INVALID_DATA.error("%s holds no files", folder);
    }
    for (Path file : files) {
      if (Files.isDirectory(file)) {
        throw SqlState.UNSUPPORTED.error(
            "%s is a folder. Import reads only a finished folder of plain files, not one that is partitioned or has a log",
            file);
      }
    }
    return files;
  }
}
