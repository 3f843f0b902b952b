package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.storage.error.SqlState;
import org.jspecify.annotations.Nullable;

/** The value of a query that may return at most one row. */
final class SingleValue implements Accumulator {
  private final int column;
  private final MemoryAccount memory;
  private boolean seen;
  private @Nullable Object value;

  SingleValue(int column, MemoryAccount memory) {
    this.column = column;
    this.memory = memory;
  }

  @Override
  public void add(@Nullable Object[] row) {
    if (seen) {
      throw SqlState.MORE_THAN_ONE_ROW.error("More than one row was found where one is allowed");
    }
    seen = true;
    value = row[column];
    memory.reserveValue(value);
  }

  @Override
  public @Nullable Object result() {
    return value;
  }
}
