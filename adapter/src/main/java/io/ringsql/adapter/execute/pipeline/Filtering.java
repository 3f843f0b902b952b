package io.ringsql.adapter.execute.pipeline;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.vector.RowBatch;

/** Keeps the rows for which a condition is true. */
public record Filtering(BatchExpression condition) implements Stage {
  @Override
  public BatchCursor apply(RowBatch batch, ExpressionContext context) {
    if (batch.size() == 1) {
      return condition.holds(batch.row(0), context) ? BatchCursor.of(batch) : BatchCursor.EMPTY;
    }
    int[] kept = condition.holdsAt(batch, context);
    return BatchCursor.of(kept.length == batch.size() ? batch : batch.select(kept));
  }

  @Override
  public boolean isPure() {
    return condition.isPure();
  }
}
