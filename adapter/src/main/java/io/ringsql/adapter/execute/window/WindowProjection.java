package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.read.Execution;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes window functions. It holds its input, lets each window fill in its results, and returns
 * the rows in input order, because Calcite assumes that a projection keeps the order.
 */
public final class WindowProjection implements BufferingOperator {
  private final Operator input;
  private final List<WindowGroup> windows;

  public WindowProjection(Operator input, List<WindowSpec> windows) {
    this.input = input;
    this.windows = windows.stream().map(WindowGroup::new).toList();
  }

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    // The rows are new, and no one else has seen them, so the windows may write to them.
    List<@Nullable Object[]> rows = RowBuffer.readAll(input, execution, memory);
    memory.reserve((long) WindowGroup.WORKING_BYTES_PER_ROW * rows.size());
    for (WindowGroup window : windows) {
      window.fill(rows, execution, memory);
    }
    return Cursor.of(rows);
  }
}
