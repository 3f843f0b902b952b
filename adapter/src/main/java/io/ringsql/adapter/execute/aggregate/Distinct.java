package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.buffer.KeySet;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.value.RowKey;
import org.jspecify.annotations.Nullable;

/** DISTINCT: gives the function only the first row with each combination of arguments. */
final class Distinct implements Accumulator {
  private final Accumulator function;
  private final int[] arguments;
  private final KeySet seen;

  Distinct(Accumulator function, int[] arguments, MemoryAccount memory) {
    this.function = function;
    this.arguments = arguments;
    this.seen = new KeySet(memory);
  }

  @Override
  public void add(@Nullable Object[] row) {
    if (seen.add(RowKey.ofColumns(row, arguments))) {
      function.add(row);
    }
  }

  @Override
  public @Nullable Object result() {
    return function.result();
  }
}
