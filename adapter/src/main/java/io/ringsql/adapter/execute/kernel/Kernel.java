package io.ringsql.adapter.execute.kernel;

import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.RowBatch;
import org.jspecify.annotations.Nullable;

/** Computes one node of an expression for a batch, from its operands. */
@FunctionalInterface
public interface Kernel {
  /**
   * Returns null if it has no loop for these values, such as when a long overflows. It may fail for
   * a row that the expression would have passed over.
   */
  @Nullable ColumnVector evaluate(RowBatch batch, ExpressionContext context);
}
