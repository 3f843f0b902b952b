package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.buffer.MemoryAccount;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;

/** A compiled call of an aggregate function, with its FILTER, DISTINCT and ordering. */
@FunctionalInterface
public interface Aggregation {
  /** Starts with no rows. The accumulator counts itself, and what it keeps, in {@code memory}. */
  Accumulator start(MemoryAccount memory, Execution execution);

  /** Compiles a call over rows that hold the values of {@code columns}. */
  static Aggregation compile(AggregateCall call, List<RexNode> columns) {
    return new AggregationCompiler(call, columns).compile();
  }
}
