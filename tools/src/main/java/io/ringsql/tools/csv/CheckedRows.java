package io.ringsql.tools.csv;

import io.ringsql.storage.schema.TableColumn;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that passed the check, in the order of the file. They are loaded from here, so the file
 * is parsed once, and what is written is what was checked.
 */
final class CheckedRows implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int NULL_LENGTH = -1;

  private final List<TableColumn> columns;
  private final Scratch scratch = new Scratch(BUFFER_BYTES);
  private long count;

  /** A row, the line that it came from, and its size when encoded. */
  record Row(long line, List<@Nullable Object> values, int bytes) {}

  CheckedRows(List<TableColumn> columns) {
    this.columns = columns;
  }

  long count() {
    return count;
  }

  void add(long line, List<@Nullable Object> values) {
    List<byte @Nullable []> cells = new ArrayList<>(values.size());
    int size = Long.BYTES;
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      byte[] cell = value == null ? null : columns.get(i).type().encode(value);
      cells.add(cell);
      size += Integer.BYTES + (cell == null ? 0 : cell.length);
    }
    ByteBuffer out = scratch.room(Integer.BYTES + size).putInt(size).putLong(line);
    for (byte[] cell : cells) {
      if (cell == null) {
        out.putInt(NULL_LENGTH);
      } else {
        out.putInt(cell.length).put(cell);
      }
    }
    count++;
  }

  /** Reads the rows from the first. */
  Iterator<Row> iterator() {
    DataInputStream in = new DataInputStream(new BufferedInputStream(scratch.read(), BUFFER_BYTES));
    return Stream.generate(() -> read(in)).limit(count).iterator();
  }

  @Override
  public void close() {
    scratch.close();
  }

  private Row read(DataInputStream in) {
    byte[] bytes;
    try {
      bytes = new byte[in.readInt()];
      in.readFully(bytes);
    } catch (IOException e) {
      throw Scratch.failure(e);
    }
    ByteBuffer row = ByteBuffer.wrap(bytes);
    long line = row.getLong();
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (TableColumn column : columns) {
      int length = row.getInt();
      values.add(
          length == NULL_LENGTH ? null : column.type().decode(bytes, row.position(), length));
      row.position(row.position() + Math.max(length, 0));
    }
    return new Row(line, values, bytes.length);
  }
}
