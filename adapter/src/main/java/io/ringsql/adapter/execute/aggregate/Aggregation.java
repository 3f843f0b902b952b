package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.read.Execution;

/** A compiled call of an aggregate function, with its FILTER, DISTINCT and ordering. */
@FunctionalInterface
public interface Aggregation {
  /** Returns an empty accumulator, which charges its own size and its data to {@code memory}. */
  Accumulator start(MemoryAccount memory, Execution execution);

  static Aggregation compile(AggregateSpec call) {
    return new AggregationCompiler(call).compile(call.distinct());
  }

  /** Compiles a call as if it had no DISTINCT. */
  static Aggregation ofAllValues(AggregateSpec call) {
    return new AggregationCompiler(call).compile(false);
  }
}
