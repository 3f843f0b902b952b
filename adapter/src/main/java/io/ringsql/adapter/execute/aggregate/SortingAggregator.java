package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.sort.BatchSorter;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.util.List;

/**
 * Runs a function that keeps its values, such as ARRAY_AGG or MEDIAN. The rows are sorted by group,
 * on disk if need be, so that only one group's values are in memory at a time.
 */
final class SortingAggregator implements GroupAggregator {
  private static final List<SortKey> BY_GROUP =
      List.of(new SortKey(0, Orderings.of(ScalarType.INT), false, false));

  private final AggregateSpec call;
  private final Aggregation function;
  private final Execution execution;
  private final BatchSorter sorter;
  private BatchCursor sorted = BatchCursor.EMPTY;
  private long rowCount;
  private int groupCount;
  private RowBatch rows = RowBatch.EMPTY;
  private int[] groups = {};
  private int position;

  SortingAggregator(AggregateSpec call, Aggregation function, Execution execution) {
    this.call = call;
    this.function = function;
    this.execution = execution;
    this.sorter = new BatchSorter(BY_GROUP, execution);
  }

  @Override
  public int bytesForGroup() {
    return 0;
  }

  @Override
  public void grow(int groups) {
    groupCount = groups;
  }

  @Override
  public void add(int[] groups, RowBatch rows) {
    rowCount += rows.size();
    sorter.add(NumberedRows.of(groups, call.narrow(rows)));
  }

  @Override
  public void finish() {
    sorted = sorter.sorted();
  }

  /** A result may be as large as its group. */
  @Override
  public int groupsAtOnce() {
    return (int)
        Math.max(1, (long) BatchCursor.BATCH_ROWS * groupCount / (1 + groupCount + rowCount));
  }

  @Override
  public ColumnVector results(int from, int to) {
    VectorBuilder results = new VectorBuilder(to - from);
    for (int group = from; group < to; group++) {
      try (MemoryAccount memory = new MemoryAccount(execution.memory())) {
        Accumulator accumulator = function.start(memory, execution);
        while (hasRow() && groups[position] == group) {
          accumulator.add(rows.row(position++));
        }
        results.add(accumulator.result());
      }
    }
    return results.build();
  }

  private boolean hasRow() {
    if (position == groups.length) {
      execution.cancellation().check();
      RowBatch next = sorted.next(BatchCursor.ALL);
      if (next == null) {
        return false;
      }
      rows = NumberedRows.rows(next);
      groups = NumberedRows.groups(next);
      position = 0;
    }
    return true;
  }

  @Override
  public void close() {
    sorted.close();
    sorter.close();
  }
}
