package io.ringsql.adapter.execute.buffer;

import io.ringsql.storage.type.DataType;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Rows that are written first and then read back in order. Large amounts spill to a file. */
public final class RowFile implements AutoCloseable {
  private static final int READ_BUFFER_BYTES = 1 << 16;
  private static final int NULL_LENGTH = -1;

  private final List<DataType> types;
  private final TemporaryBytes bytes;
  private long count;

  public RowFile(List<DataType> types, int bytesInMemory) {
    this.types = types;
    this.bytes = new TemporaryBytes(bytesInMemory);
  }

  public long count() {
    return count;
  }

  public long bytes() {
    return bytes.size();
  }

  public void add(@Nullable Object[] row) {
    for (int i = 0; i < row.length; i++) {
      Object value = row[i];
      if (value == null) {
        bytes.room(Integer.BYTES).putInt(NULL_LENGTH);
      } else {
        byte[] encoded = types.get(i).encode(value);
        bytes.room(Integer.BYTES + encoded.length).putInt(encoded.length).put(encoded);
      }
    }
    count++;
  }

  /** Reads the rows from the first. */
  public Iterator<@Nullable Object[]> iterator() {
    int bufferBytes = (int) Math.min(READ_BUFFER_BYTES, bytes.size() + 1);
    DataInputStream in = new DataInputStream(new BufferedInputStream(bytes.read(), bufferBytes));
    return LongStream.range(0, count).<@Nullable Object[]>mapToObj(unused -> read(in)).iterator();
  }

  @Override
  public void close() {
    bytes.close();
  }

  private @Nullable Object[] read(DataInputStream in) {
    @Nullable Object[] row = new Object[types.size()];
    try {
      for (int i = 0; i < row.length; i++) {
        int length = in.readInt();
        row[i] =
            length == NULL_LENGTH ? null : types.get(i).decode(in.readNBytes(length), 0, length);
      }
    } catch (IOException e) {
      throw TemporaryBytes.failure(e);
    }
    return row;
  }
}
