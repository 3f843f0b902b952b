package io.ringsql.adapter.execute.buffer;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.RowOperator;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;

/**
 * An operator that holds rows. Its memory goes back to the pool when it fails to open, when its
 * rows end, and when it is closed.
 */
public interface BufferingOperator extends RowOperator {
  /** Opens a cursor that charges its rows to {@code memory}. The caller releases that memory. */
  Cursor open(Execution execution, MemoryAccount memory);

  @Override
  default Cursor rows(Execution execution) {
    MemoryAccount memory = new MemoryAccount(execution.memory());
    try {
      return new BufferingCursor(open(execution, memory), memory, execution.cancellation());
    } catch (RuntimeException | Error e) {
      memory.releaseAll();
      throw e;
    }
  }
}
