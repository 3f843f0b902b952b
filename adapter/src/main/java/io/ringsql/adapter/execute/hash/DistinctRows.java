package io.ringsql.adapter.execute.hash;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;

/**
 * Finds the first row with each key. While the keys fit in memory, it finds each as soon as it
 * arrives. The others come at the end, in no order.
 */
public final class DistinctRows implements AutoCloseable {
  private final int[] columns;
  private final Execution execution;
  private final int depth;
  private final BoundedKeys seen;

  public DistinctRows(int[] columns, Execution execution) {
    this(columns, execution, 0);
  }

  private DistinctRows(int[] columns, Execution execution, int depth) {
    this.columns = columns;
    this.execution = execution;
    this.depth = depth;
    this.seen =
        new BoundedKeys(
            columns, 0, new MemoryAccount(execution.memory()), SpillSpace.of(execution), depth);
  }

  /** Returns the first rows of all an input, and then closes this. */
  public BatchCursor of(BatchCursor input) {
    return input
        .flatMap(batch -> BatchCursor.of(firstIn(batch)))
        .followedBy(this::rest)
        .onEnd(this::close);
  }

  /** Returns those rows of a batch that are known to be first. */
  public RowBatch firstIn(RowBatch batch) {
    execution.cancellation().check();
    int known = seen.size();
    BoundedKeys.Held held = seen.add(batch);
    return held.rows().select(KeyTable.firstSeen(held.numbers(), known));
  }

  /** Returns the first rows that were not known to be. No batch may follow. */
  public BatchCursor rest() {
    HashPartitions overflow = seen.overflow();
    seen.release();
    return overflow == null
        ? BatchCursor.EMPTY
        : overflow.each(rows -> new DistinctRows(columns, execution, depth + 1).of(rows));
  }

  @Override
  public void close() {
    seen.close();
  }
}
