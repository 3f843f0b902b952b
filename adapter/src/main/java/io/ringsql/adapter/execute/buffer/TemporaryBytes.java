package io.ringsql.adapter.execute.buffer;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.spill.TemporaryFile;
import io.ringsql.storage.error.RingSqlException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Bytes that are written and then read back. What outgrows the buffer goes to a temporary file. */
public final class TemporaryBytes implements AutoCloseable {
  private static final int FIRST_BUFFER_BYTES = 256;

  private final int bufferBytes;
  private ByteBuffer buffer = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
  private @Nullable TemporaryFile file;
  private long spilled;

  /** The buffer starts small, and grows to {@code bufferBytes}. */
  public TemporaryBytes(int bufferBytes) {
    this.bufferBytes = bufferBytes;
  }

  /** Returns a buffer into which the caller puts up to this many bytes. */
  public ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes
        && (long) buffer.position() + bytes > bufferBytes
        && buffer.position() > 0) {
      spill();
    }
    if (buffer.remaining() < bytes) {
      int capacity =
          Math.max(buffer.position() + bytes, Math.min(2 * buffer.capacity(), bufferBytes));
      buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
    }
    return buffer;
  }

  public long size() {
    return spilled + buffer.position();
  }

  /** Reads from the start. The stream has no buffer, and needs no closing. */
  public InputStream read() {
    return read(0);
  }

  InputStream read(long start) {
    return new InputStream() {
      private long position = start;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (position == size()) {
          return length == 0 ? 0 : -1;
        }
        int count = (int) Math.min(length, size() - position);
        if (position < spilled) {
          count = (int) Math.min(count, spilled - position);
          requireNonNull(file).read(ByteBuffer.wrap(into, offset, count), position);
        } else {
          buffer.get((int) (position - spilled), into, offset, count);
        }
        position += count;
        return count;
      }
    };
  }

  public static RingSqlException failure(IOException cause) {
    return TemporaryFile.failure(cause);
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  private void spill() {
    file = file == null ? new TemporaryFile() : file;
    file.write(buffer.flip(), spilled);
    spilled += buffer.position();
    buffer.clear();
  }
}
