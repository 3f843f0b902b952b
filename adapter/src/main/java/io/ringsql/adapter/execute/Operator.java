package io.ringsql.adapter.execute;

import io.ringsql.adapter.plan.read.Execution;

/** A compiled relational operator. It holds no state, and one execution may open it many times. */
@FunctionalInterface
public interface Operator {
  BatchCursor open(Execution execution);

  /** Opens it for a caller that takes rows one by one, and may stop at any. */
  default Cursor rows(Execution execution) {
    return open(execution).rows();
  }
}
