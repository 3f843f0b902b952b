package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.buffer.RowOrder;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** WITHIN GROUP (ORDER BY ...): holds the rows, and feeds them to a function once all are in. */
final class InOrder implements Accumulator {
  private final List<@Nullable Object[]> rows = new ArrayList<>(1);
  private final Aggregation function;
  private final RowOrder order;
  private final MemoryAccount memory;
  private final Execution execution;

  InOrder(Aggregation function, RowOrder order, MemoryAccount memory, Execution execution) {
    this.function = function;
    this.order = order;
    this.memory = memory;
    this.execution = execution;
  }

  @Override
  public void add(@Nullable Object[] row) {
    memory.reserveRow(row);
    rows.add(row);
  }

  @Override
  public @Nullable Object result() {
    order.sort(rows, execution.cancellation());
    Accumulator accumulator = function.start(memory, execution);
    rows.forEach(accumulator::add);
    return accumulator.result();
  }
}
