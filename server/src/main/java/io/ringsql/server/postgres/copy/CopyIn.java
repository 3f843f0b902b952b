package io.ringsql.server.postgres.copy;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.parse.shape.CopySyntax;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.TableLoad;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.postgres.PgColumnType;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.server.postgres.value.ValueReader;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.schema.TableColumn;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One COPY FROM STDIN. Its rows are checked as they come, and written after the last. */
public final class CopyIn implements AutoCloseable {
  /** Two bytes of a collection's text can be an element, which is an object. */
  private static final long HEAP_PER_NESTED_BYTE = 16;

  private final String table;
  private final TableLoad load;
  private final List<String> names;
  private final RecordReader records;
  private final List<ValueReader> readers;
  private int longestNested;

  private CopyIn(TableName table, TableLoad load, CopyOptions options, ZoneId zone) {
    boolean binary = options.form() == CopyOptions.Form.BINARY;
    this.table = table.name();
    this.load = load;
    this.names = load.columns().stream().map(TableColumn::name).toList();
    this.records =
        binary
            ? new BinaryRecords(names.size(), load.memory())
            : new LineRecords(names, options, load.memory());
    this.readers =
        load.columns().stream()
            .map(
                column ->
                    ValueReader.of(
                        PgColumnType.of(column).type().oid(),
                        ValueType.of(column.type()),
                        binary,
                        zone))
            .toList();
  }

  public static CopyIn open(
      String sql, CopySyntax copy, Session session, Cancellation cancellation) {
    CopyOptions options = CopyOptions.of(copy);
    TableName table = requireNonNull(copy.table());
    TableLoad load = TableLoad.open(session, sql, table, copy.columns(), cancellation);
    try {
      return new CopyIn(table, load, options, session.settings().timeZone());
    } catch (RuntimeException e) {
      load.noteFailure(e);
      load.close();
      throw e;
    }
  }

  public boolean isBinary() {
    return records instanceof BinaryRecords;
  }

  public long rowCount() {
    return load.rowCount();
  }

  public int columnCount() {
    return names.size();
  }

  /** Takes the next part of the input, which may end within a row. */
  public void add(ByteBuf data) {
    try {
      while (data.isReadable()) {
        read(data);
      }
    } catch (RuntimeException e) {
      load.noteFailure(e);
      throw e;
    }
  }

  /** Writes the rows, and returns their number. */
  public long finish() {
    try {
      read(null);
      return load.finish((failure, line) -> located(failure, line, -1));
    } catch (RuntimeException e) {
      load.noteFailure(e);
      throw e;
    }
  }

  public List<Warning> warnings() {
    return load.warnings();
  }

  @Override
  public void close() {
    load.close();
  }

  /** Reads the rows that are whole after some more data, or after the end of it. */
  private void read(@Nullable ByteBuf data) {
    int column = -1;
    try {
      if (data != null) {
        records.fill(data);
      }
      while (records.next(data == null)) {
        @Nullable Object[] row = new Object[readers.size()];
        for (column = 0; column < row.length; column++) {
          ByteBuf field = records.field(column);
          row[column] = field == null ? null : value(column, field);
        }
        column = -1;
        load.add(row, records.line);
      }
    } catch (RingSqlException e) {
      throw located(e, records.line, column);
    }
  }

  private Object value(int column, ByteBuf field) {
    int length = field.readableBytes();
    if (length > longestNested && !load.columns().get(column).type().parts().isEmpty()) {
      load.memory().reserve(HEAP_PER_NESTED_BYTE * (length - longestNested));
      longestNested = length;
    }
    return readers.get(column).read(field);
  }

  private RingSqlException located(RingSqlException failure, long line, int column) {
    return failure
        .state()
        .error(
            failure,
            "%s (COPY %s, line %d%s)",
            failure.getMessage(),
            table,
            line,
            column < 0 ? "" : ", column " + names.get(column));
  }
}
