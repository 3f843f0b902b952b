package io.ringsql.tools.parquet;

import io.ringsql.storage.error.SqlState;
import io.ringsql.tools.output.ParquetOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** One pass over the records of one file. It holds one row group in memory, still compressed. */
final class ParquetFile implements AutoCloseable {
  private final Path path;
  private final ParquetFileReader reader;
  private final boolean hasLegacyCalendar;
  private @Nullable RecordReader<Group> records;
  private int nextGroup;
  private long leftInGroup;
  private long rowsRead;

  ParquetFile(Path path) {
    this.path = path;
    if (!Files.exists(path)) {
      throw SqlState.IO_ERROR.error("%s does not exist", path);
    } else if (!Files.isRegularFile(path)) {
      throw SqlState.IO_ERROR.error(
          "%s is not a regular file. Parquet is read from its end, so it cannot come through a pipe",
          path);
    } else if (!Files.isReadable(path)) {
      throw SqlState.IO_ERROR.error("Cannot read %s: permission is denied", path);
    }
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(new Decompressors())
            .usePageChecksumVerification(true)
            .build();
    try {
      this.reader = ParquetFileReader.open(new LocalInputFile(path), options);
    } catch (IOException | RuntimeException e) {
      throw SqlState.INVALID_DATA.error(
          e, "%s is not a Parquet file, or is cut short, damaged or encrypted", path);
    }
    this.hasLegacyCalendar =
        LegacyCalendar.isUsedBy(reader.getFileMetaData().getKeyValueMetaData());
  }

  MessageType schema() {
    return reader.getFileMetaData().getSchema();
  }

  long rowCount() {
    return reader.getRecordCount();
  }

  boolean isFromExport() {
    return reader.getFileMetaData().getKeyValueMetaData().containsKey(ParquetOutput.EXPORT_KEY);
  }

  void checkReadable() {
    for (BlockMetaData group : reader.getRowGroups()) {
      for (ColumnChunkMetaData column : group.getColumns()) {
        if (column.isEncrypted()) {
          throw SqlState.UNSUPPORTED.error("%s is encrypted. Write it without encryption", path);
        } else if (!Decompressors.SUPPORTED.contains(column.getCodec())) {
          throw SqlState.UNSUPPORTED.error(
              "%s is compressed with %s. Write it with Snappy, Zstandard or gzip",
              path, column.getCodec());
        }
      }
    }
  }

  /** Returns the next record, or null at the end. */
  @Nullable Group next() {
    Group record = read();
    if (record != null && hasLegacyCalendar && LegacyCalendar.affects(record)) {
      throw SqlState.UNSUPPORTED.error(
          "%s has a date before 1582 or a timestamp before 1900 in Spark's legacy calendar. Write it again with Spark 3.1 or later, and the rebase modes CORRECTED",
          path);
    }
    return record;
  }

  private @Nullable Group read() {
    try {
      while (records == null || leftInGroup == 0) {
        records = null;
        if (nextGroup == reader.getRowGroups().size()) {
          return null;
        }
        int group = nextGroup++;
        leftInGroup = reader.getRowGroups().get(group).getRowCount();
        if (leftInGroup == 0) {
          continue;
        }
        checkRepetition(group);
        // readNextRowGroup would keep the previous group in memory while it reads this one.
        PageReadStore pages = reader.readRowGroup(group);
        records =
            new ColumnIOFactory(reader.getFileMetaData().getCreatedBy())
                .getColumnIO(schema())
                .getRecordReader(pages, new GroupRecordConverter(schema()));
      }
      leftInGroup--;
      Group record = records.read();
      rowsRead++;
      return record;
    } catch (IOException | RuntimeException e) {
      throw SqlState.INVALID_DATA.error(
          e, "%s is damaged, and cannot be read from row %d on", path, rowsRead + 1);
    }
  }

  /**
   * A repetition level of 0 starts a row. The record reader takes that on trust, and would put the
   * elements of a damaged list in the wrong rows.
   */
  private void checkRepetition(int group) throws IOException {
    List<ColumnDescriptor> repeated =
        schema().getColumns().stream()
            .filter(column -> column.getMaxRepetitionLevel() > 0)
            .toList();
    if (repeated.isEmpty()) {
      return;
    }
    try (PageReadStore pages = reader.readRowGroup(group)) {
      ColumnReadStore columns =
          new ColumnReadStoreImpl(
              pages,
              new GroupRecordConverter(schema()).getRootConverter(),
              schema(),
              reader.getFileMetaData().getCreatedBy());
      for (ColumnDescriptor column : repeated) {
        ColumnReader values = columns.getColumnReader(column);
        boolean startsRow = values.getCurrentRepetitionLevel() == 0;
        long rows = 0;
        for (long left = pages.getPageReader(column).getTotalValueCount(); left > 0; left--) {
          rows += values.getCurrentRepetitionLevel() == 0 ? 1 : 0;
          values.consume();
        }
        if (!startsRow || rows != pages.getRowCount()) {
          throw new ParquetDecodingException(
              "The repetition levels do not fit the rows: " + column);
        }
      }
    }
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot read %s: %s", path, e);
    }
  }
}
