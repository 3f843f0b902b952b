package io.ringsql.adapter.execute.buffer;

import io.ringsql.storage.type.DataType;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads rows in the form that {@link #write} gives them: each value's length, then its bytes. */
final class RowBytes {
  private static final int NULL_LENGTH = -1;

  private final InputStream in;
  private ByteBuffer buffer;

  RowBytes(InputStream in, int bufferBytes) {
    this.in = in;
    this.buffer = ByteBuffer.allocate(bufferBytes).limit(0);
  }

  /** {@code room} returns a buffer with room for so many bytes. */
  static void write(@Nullable Object[] row, List<DataType> types, IntFunction<ByteBuffer> room) {
    for (int i = 0; i < row.length; i++) {
      Object value = row[i];
      if (value == null) {
        room.apply(Integer.BYTES).putInt(NULL_LENGTH);
      } else {
        byte[] encoded = types.get(i).encode(value);
        room.apply(Integer.BYTES + encoded.length).putInt(encoded.length).put(encoded);
      }
    }
  }

  @Nullable Object[] readRow(List<DataType> types) {
    @Nullable Object[] row = new Object[types.size()];
    for (int i = 0; i < row.length; i++) {
      int length = readInt();
      if (length != NULL_LENGTH) {
        row[i] = readValue(types.get(i), length);
      }
    }
    return row;
  }

  int readInt() {
    if (buffer.remaining() < Integer.BYTES) {
      fill(Integer.BYTES);
    }
    return buffer.getInt();
  }

  private Object readValue(DataType type, int length) {
    int capacity = buffer.capacity();
    if (buffer.remaining() < length) {
      fill(length);
    }
    Object value = type.decode(buffer.array(), buffer.position(), length);
    buffer.position(buffer.position() + length);
    if (buffer.capacity() > capacity) {
      // It grew for this value alone, which filled it. Many readers may be open at once.
      buffer = ByteBuffer.allocate(capacity).limit(0);
    }
    return value;
  }

  private void fill(int wanted) {
    buffer =
        wanted <= buffer.capacity() ? buffer.compact() : ByteBuffer.allocate(wanted).put(buffer);
    try {
      int read = in.readNBytes(buffer.array(), buffer.position(), buffer.remaining());
      buffer.position(buffer.position() + read).flip();
      if (buffer.remaining() < wanted) {
        throw new EOFException();
      }
    } catch (IOException e) {
      throw TemporaryBytes.failure(e);
    }
  }
}
