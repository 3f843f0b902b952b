package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.read.Execution;
import org.jspecify.annotations.Nullable;

/** A compiled call of an aggregate function, with its FILTER, DISTINCT and ordering. */
@FunctionalInterface
public interface Aggregation {
  /** Returns an empty accumulator, which charges its own size and its data to {@code memory}. */
  Accumulator start(MemoryAccount memory, Execution execution);

  static Aggregation compile(AggregateSpec call) {
    return new AggregationCompiler(call).compile(call.distinct());
  }

  /** Runs a call over all of some rows, by column and through files if need be. */
  static @Nullable Object over(AggregateSpec call, BatchCursor rows, Execution execution) {
    try (MemoryAccount memory = new MemoryAccount(execution.memory());
        GroupAggregator total =
            GroupAggregator.start(call, ofAllValues(call), false, memory, execution)) {
      total.grow(1);
      rows.drain(execution, batch -> total.add(new int[batch.size()], batch));
      total.finish();
      return total.results(0, 1).get(0);
    }
  }

  /** Compiles a call as if it had no DISTINCT. */
  static Aggregation ofAllValues(AggregateSpec call) {
    return new AggregationCompiler(call).compile(false);
  }
}
