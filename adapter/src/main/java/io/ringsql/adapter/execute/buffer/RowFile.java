package io.ringsql.adapter.execute.buffer;

import com.google.common.collect.AbstractIterator;
import io.ringsql.storage.type.DataType;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are read back in the order in which they were added. */
public final class RowFile implements TemporaryRows {
  private static final int READ_BUFFER_BYTES = 1 << 16;

  private final List<DataType> types;
  private final TemporaryBytes bytes;
  private long count;

  public RowFile(List<DataType> types, int bytesInMemory) {
    this.types = types;
    this.bytes = new TemporaryBytes(bytesInMemory);
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public long bytes() {
    return bytes.size();
  }

  @Override
  public void add(@Nullable Object[] row) {
    RowBytes.write(row, types, bytes::room);
    count++;
  }

  @Override
  public Iterator<@Nullable Object[]> iterator() {
    RowBytes in = new RowBytes(bytes.read(), (int) Math.min(READ_BUFFER_BYTES, bytes.size()));
    return new AbstractIterator<@Nullable Object[]>() {
      private long left = count;

      @Override
      protected @Nullable Object @Nullable [] computeNext() {
        return left-- > 0 ? in.readRow(types) : endOfData();
      }
    };
  }

  @Override
  public void close() {
    bytes.close();
  }
}
