package io.ringsql.adapter.execute.aggregate;

import org.jspecify.annotations.Nullable;

/** FILTER (WHERE ...), whose condition is a column of the row. */
record Filtered(Accumulator function, int conditionColumn) implements Accumulator {
  @Override
  public void add(@Nullable Object[] row) {
    if (row[conditionColumn] instanceof Boolean holds && holds) {
      function.add(row);
    }
  }

  @Override
  public @Nullable Object result() {
    return function.result();
  }
}
