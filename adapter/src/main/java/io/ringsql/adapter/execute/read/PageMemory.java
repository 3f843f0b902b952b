package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.ReadMemory;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The heap that one read holds, in the page being used and in those fetched ahead. Thread-safe. */
final class PageMemory implements ReadMemory, AutoCloseable {
  /** Reservations are rounded down to this unit, so a tiny read succeeds even in a full pool. */
  private static final long UNIT = 4096;

  private static final Set<DataType> VARIABLE_SIZE =
      Set.of(
          ScalarType.TEXT,
          ScalarType.ASCII,
          ScalarType.INET,
          ScalarType.BLOB,
          ScalarType.DECIMAL,
          ScalarType.VARINT);

  private final MemoryPool pool;
  private final List<Selector> selectors;
  private long held;
  private long drawn;
  private boolean closed;

  PageMemory(MemoryPool pool, List<Selector> selectors) {
    this.pool = pool;
    this.selectors = selectors;
  }

  /** Measures only the values of variable-size types, which keeps a scan fast. */
  @Override
  public long sizeOf(Page page) {
    List<@Nullable Object[]> rows = page.rows();
    long eachRow = HeapSize.LIST_SLOT + HeapSize.ofReferences(selectors.size());
    int[] variable = new int[selectors.size()];
    int count = 0;
    for (int i = 0; i < variable.length; i++) {
      DataType type = selectors.get(i).type();
      if (type instanceof ScalarType && !VARIABLE_SIZE.contains(type)) {
        eachRow += HeapSize.SMALL_OBJECT;
      } else {
        variable[count++] = i;
      }
    }
    long bytes = eachRow * rows.size();
    for (int row = 0; count > 0 && row < rows.size(); row++) {
      @Nullable Object[] fields = rows.get(row);
      for (int i = 0; i < count; i++) {
        bytes += HeapSize.of(fields[variable[i]]);
      }
    }
    return bytes;
  }

  @Override
  public synchronized void reserve(long bytes) {
    if (closed) {
      return;
    }
    long needed = (held + bytes) / UNIT * UNIT;
    if (needed > drawn) {
      pool.reserve(needed - drawn);
    } else if (needed < drawn) {
      pool.release(drawn - needed);
    }
    drawn = needed;
    held += bytes;
  }

  @Override
  public void release(long bytes) {
    reserve(-bytes);
  }

  @Override
  public boolean canSpare(long bytes) {
    return pool.canSpare(bytes);
  }

  @Override
  public synchronized void close() {
    release(held);
    closed = true;
  }
}
