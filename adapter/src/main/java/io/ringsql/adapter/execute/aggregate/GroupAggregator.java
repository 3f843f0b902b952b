package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.RowBatch;

/** The state of one aggregate call for all the groups of a table, which are numbered from 0. */
interface GroupAggregator extends AutoCloseable {
  /** Returns about how much heap each group takes, besides what this counts by itself. */
  int bytesForGroup();

  /** Makes room for so many groups in all. */
  void grow(int groups);

  /** Adds each row to the group whose number {@code groups} has for it. */
  void add(int[] groups, RowBatch rows);

  /** Is called after the last row. */
  default void finish() {}

  /** Returns the results of a range of groups. Each range starts where the last one ended. */
  ColumnVector results(int from, int to);

  /** Returns how many groups' results are small enough to have at once. */
  default int groupsAtOnce() {
    return BatchCursor.BATCH_ROWS;
  }

  @Override
  default void close() {}

  /** Picks the aggregator of a call. It counts the values that it keeps in {@code memory}. */
  static GroupAggregator start(
      AggregateSpec call,
      Aggregation byRow,
      boolean grouped,
      MemoryAccount memory,
      Execution execution) {
    AggregateFunction function = call.function();
    boolean keepsValues =
        call.distinctKeys() != null || !call.order().isEmpty() || function.keepsValues();
    GroupAggregator aggregator;
    if (keepsValues && (grouped || !SortingAggregator.orderOf(call).isEmpty())) {
      aggregator = new SortingAggregator(call, byRow, execution);
    } else if (keepsValues) {
      aggregator = new AccumulatorArray(call, byRow, memory, execution);
    } else {
      aggregator =
          switch (function) {
            case COUNT -> new CountArray(call.arguments());
            case MIN, MAX -> new ExtremeArray(call, memory);
            case SUM, SUM0, AVG ->
                call.argumentDomain().isExact()
                    ? new ExactSumArray(call, memory)
                    : new AccumulatorArray(call, byRow, memory, execution);
            default -> new AccumulatorArray(call, byRow, memory, execution);
          };
    }
    if (call.distinct() && call.distinctKeys() == null) {
      aggregator = new DistinctAggregator(aggregator, call, execution);
    }
    return call.filter() < 0 ? aggregator : new FilteredAggregator(aggregator, call.filter());
  }
}
