package io.ringsql.tools.output;

import com.google.common.base.Throwables;
import io.ringsql.adapter.execute.buffer.TemporaryBytes;
import io.ringsql.adapter.session.RawValues;
import io.ringsql.storage.schema.Schema;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.parquet.ParquetRuntimeException;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;

/**
 * Writes a result as Parquet. The schema comes first in the writing, but only the values show a
 * decimal's scale or a row's fields. So the rows wait in a temporary file until all have been seen.
 */
public final class ParquetOutput {
  /** The entry in a file's footer that tells import that an export wrote it. */
  public static final String EXPORT_KEY = "ringsql.export";

  private static final long ROW_GROUP_BYTES = 32 << 20;
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 16;
  private static final int BUFFER_BYTES = 1 << 16;

  private ParquetOutput() {}

  /** Sets a writer up to need no Hadoop, and little memory however large its rows are. */
  public static <T, B extends ParquetWriter.Builder<T, B>> B configured(B builder) {
    return builder
        .withConf(new PlainParquetConfiguration())
        .withCompressionCodec(CompressionCodecName.SNAPPY)
        .withRowGroupSize(ROW_GROUP_BYTES)
        .withMinRowCountForPageSizeCheck(1)
        .withMaxRowCountForPageSizeCheck(ROWS_BETWEEN_SIZE_CHECKS);
  }

  /** Returns the number of rows. */
  static long write(ResultSet rows, Supplier<Schema> tables, Path file)
      throws SQLException, IOException {
    RawValues values = rows.unwrap(RawValues.class);
    List<ParquetField> fields =
        values.resultColumns().stream().map(column -> ParquetField.of(column, tables)).toList();
    ParquetField.checkDistinct(fields.stream().map(ParquetField::name).toList(), "Two columns");
    try (TemporaryBytes waiting = new TemporaryBytes(BUFFER_BYTES)) {
      long count = 0;
      for (; rows.next(); count++) {
        for (int i = 0; i < fields.size(); i++) {
          fields.get(i).save(values.rawValue(i + 1), waiting);
        }
      }
      MessageType schema =
          new MessageType("schema", fields.stream().map(ParquetField::type).toList());
      DataInputStream saved =
          new DataInputStream(new BufferedInputStream(waiting.read(), BUFFER_BYTES));
      try (ParquetWriter<Group> writer =
          configured(ExampleParquetWriter.builder(new LocalOutputFile(file)))
              .withType(schema)
              .withExtraMetaData(Map.of(EXPORT_KEY, ""))
              .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
              .build()) {
        for (long row = 0; row < count; row++) {
          Group group = new SimpleGroup(schema);
          for (int i = 0; i < fields.size(); i++) {
            fields.get(i).restore(saved, group, i);
          }
          writer.write(group);
        }
      } catch (ParquetRuntimeException e) {
        throw new IOException(Throwables.getRootCause(e).getMessage(), e);
      }
      return count;
    }
  }
}
