package io.ringsql.adapter.execute.write;

import com.google.common.io.FileBackedOutputStream;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All of a query's rows, read before any is written, for a write that would otherwise meet its own
 * rows. Past a small size they wait in a temporary file.
 */
final class Spool implements Cursor {
  private static final int BYTES_IN_MEMORY = 1 << 20;
  private static final int NULL_LENGTH = -1;

  private final FileBackedOutputStream bytes = new FileBackedOutputStream(BYTES_IN_MEMORY);
  private final List<DataType> types;
  private final DataOutputStream output = new DataOutputStream(new BufferedOutputStream(bytes));
  private @Nullable DataInputStream input;
  private long remaining;

  /** Makes an empty spool, to which all rows are added before the first is read. */
  Spool(List<DataType> types) {
    this.types = types;
  }

  /** Drains and closes {@code rows}, whose values have these types. */
  static Cursor of(Cursor rows, List<DataType> types) {
    Spool spool = new Spool(types);
    try (rows) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        spool.add(row);
      }
      return spool;
    } catch (RuntimeException e) {
      spool.close();
      throw e;
    }
  }

  void add(@Nullable Object[] row) {
    try {
      for (int i = 0; i < row.length; i++) {
        Object value = row[i];
        byte[] encoded = value == null ? new byte[0] : types.get(i).encode(value);
        output.writeInt(value == null ? NULL_LENGTH : encoded.length);
        output.write(encoded);
      }
      remaining++;
    } catch (IOException e) {
      throw failed(e);
    }
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    if (remaining == 0) {
      return null;
    }
    remaining--;
    @Nullable Object[] row = new Object[types.size()];
    try {
      if (input == null) {
        output.close();
        input = new DataInputStream(bytes.asByteSource().openBufferedStream());
      }
      for (int i = 0; i < row.length; i++) {
        int length = input.readInt();
        row[i] =
            length == NULL_LENGTH ? null : types.get(i).decode(input.readNBytes(length), 0, length);
      }
    } catch (IOException e) {
      throw failed(e);
    }
    return row;
  }

  @Override
  public void close() {
    try (DataInputStream open = input) {
      input = null;
      remaining = 0;
      bytes.reset();
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private static RingSqlException failed(IOException e) {
    return SqlState.IO_ERROR.error(e, "Cannot keep the rows in a temporary file: %s", e);
  }
}
