package io.ringsql.adapter.execute.pipeline;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.vector.RowBatch;

/** What an operator makes of one batch, whatever the others hold. Several threads may call it. */
public interface Stage {
  BatchCursor apply(RowBatch batch, ExpressionContext context);

  /** Says whether it may be applied early, twice or on another thread, with no one the wiser. */
  default boolean isPure() {
    return true;
  }

  /** Returns a stage that is pure only if {@code pure} says so. */
  static Stage of(boolean pure, Stage work) {
    return new Stage() {
      @Override
      public BatchCursor apply(RowBatch batch, ExpressionContext context) {
        return work.apply(batch, context);
      }

      @Override
      public boolean isPure() {
        return pure;
      }
    };
  }

  /** Returns the operator that applies this to the rows of another. */
  default Operator on(Operator input) {
    return execution -> Pipeline.of(input.open(execution), this, execution);
  }
}
