package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.value.RowKey;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** MODE: the most frequent value. The smallest value wins a tie. */
final class Mode implements Accumulator {
  private final Map<Object, Long> counts = new HashMap<>();
  private final int column;
  private final Comparator<Object> order;
  private final MemoryAccount memory;
  private @Nullable Object mode;
  private long modeCount;

  Mode(int column, Comparator<Object> order, MemoryAccount memory) {
    this.column = column;
    this.order = order;
    this.memory = memory;
    memory.reserve(HeapSize.EMPTY_MAP);
  }

  @Override
  public void add(@Nullable Object[] row) {
    Object value = row[column];
    if (value == null) {
      return;
    }
    Object key = RowKey.ofValue(value);
    long count = counts.merge(key, 1L, Long::sum);
    if (count == 1) {
      memory.reserveEntry(key);
    }
    if (mode == null
        || count > modeCount
        || (count == modeCount && order.compare(value, mode) < 0)) {
      mode = value;
      modeCount = count;
    }
  }

  @Override
  public @Nullable Object result() {
    return mode;
  }
}
