package io.ringsql.adapter.execute;

import io.ringsql.adapter.plan.read.Execution;

/**
 * An operator that makes its rows one by one, since each may take much work or be the last wanted.
 */
public interface RowOperator extends Operator {
  @Override
  Cursor rows(Execution execution);

  @Override
  default BatchCursor open(Execution execution) {
    return BatchCursor.of(rows(execution));
  }
}
