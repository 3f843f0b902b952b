package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.value.RowKey;
import io.ringsql.storage.error.SqlState;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** WITHIN DISTINCT: one row for each value of the keys, which must determine the arguments. */
final class WithinDistinct implements Accumulator {
  private final Map<Object, Object> argumentsByKey = new HashMap<>();
  private final Accumulator function;
  private final int[] keys;
  private final int[] arguments;
  private final MemoryAccount memory;

  WithinDistinct(Accumulator function, int[] keys, int[] arguments, MemoryAccount memory) {
    this.function = function;
    this.keys = keys;
    this.arguments = arguments;
    this.memory = memory;
    memory.reserve(HeapSize.EMPTY_MAP);
  }

  @Override
  public void add(@Nullable Object[] row) {
    Object key = RowKey.ofColumns(row, keys);
    Object values = RowKey.ofColumns(row, arguments);
    Object earlier = argumentsByKey.putIfAbsent(key, values);
    if (earlier == null) {
      memory.reserveEntry(key);
      memory.reserveValue(values);
      function.add(row);
    } else if (!earlier.equals(values)) {
      throw SqlState.MORE_THAN_ONE_ROW.error(
          "An aggregate's argument has several values for one key of its WITHIN DISTINCT");
    }
  }

  @Override
  public @Nullable Object result() {
    return function.result();
  }
}
