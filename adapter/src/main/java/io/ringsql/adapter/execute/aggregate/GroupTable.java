package io.ringsql.adapter.execute.aggregate;

import com.google.common.collect.AbstractIterator;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.hash.BoundedKeys;
import io.ringsql.adapter.execute.hash.HashPartitions;
import io.ringsql.adapter.execute.hash.KeyTable;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one grouping set, in the order in which they were first seen. Once memory is short,
 * the rows of any further groups wait in files, each of which then gets a table of its own.
 */
final class GroupTable implements AutoCloseable {
  private final GroupingSet set;
  private final int[] keyColumns;
  private final Execution execution;
  private final int depth;
  private final MemoryAccount memory;
  private final List<GroupAggregator> aggregators;
  private final BoundedKeys keys;

  /** Each group's key, as its first row spelled it. */
  private final Queue<RowBatch> keyRows = new ArrayDeque<>();

  private int capacity;

  GroupTable(GroupingSet set, Execution execution, int depth) {
    this.set = set;
    this.keyColumns = set.keyColumns();
    this.execution = execution;
    this.depth = depth;
    this.memory = new MemoryAccount(execution.memory());
    this.aggregators = set.start(memory, execution);
    // The arrays of the aggregators grow by half at a time.
    int groupBytes = aggregators.stream().mapToInt(GroupAggregator::bytesForGroup).sum() * 3 / 2;
    this.keys = new BoundedKeys(keyColumns, groupBytes, memory, SpillSpace.of(execution), depth);
    if (keyColumns.length == 0) {
      // A grand total is there even if no rows are.
      keyRows.add(RowBatch.of(1));
      aggregators.forEach(aggregator -> aggregator.grow(1));
    }
  }

  int size() {
    return keys.size();
  }

  void add(RowBatch batch) {
    BoundedKeys.Held held =
        keyColumns.length == 0 ? new BoundedKeys.Held(batch, new int[batch.size()]) : group(batch);
    for (int i = 0; i < aggregators.size() && held.rows().size() > 0; i++) {
      aggregators.get(i).add(held.numbers(), held.rows());
    }
  }

  private BoundedKeys.Held group(RowBatch batch) {
    int known = keys.size();
    BoundedKeys.Held held = keys.add(batch);
    if (keys.size() > known) {
      RowBatch first = held.rows().select(KeyTable.firstSeen(held.numbers(), known));
      RowBatch added = first.project(keyColumns).compact();
      memory.reserve(HeapSize.ofBatch(added));
      keyRows.add(added);
    }
    if (keys.size() > capacity) {
      capacity = Math.max(keys.size(), capacity + capacity / 2);
      aggregators.forEach(aggregator -> aggregator.grow(capacity));
    }
    return held;
  }

  /** Returns a row for each group. No batch may follow. */
  BatchCursor results() {
    aggregators.forEach(GroupAggregator::finish);
    int step =
        aggregators.stream()
            .mapToInt(GroupAggregator::groupsAtOnce)
            .min()
            .orElse(BatchCursor.BATCH_ROWS);
    Iterator<RowBatch> held =
        new AbstractIterator<>() {
          private RowBatch pending = RowBatch.EMPTY;
          private int position;
          private int group;

          @Override
          protected @Nullable RowBatch computeNext() {
            execution.cancellation().check();
            if (position == pending.size()) {
              if (keyRows.isEmpty()) {
                return endOfData();
              }
              pending = keyRows.remove();
              position = 0;
            }
            RowBatch next = pending.slice(position, Math.min(position + step, pending.size()));
            position += next.size();
            group += next.size();
            return set.results(next, group - next.size(), aggregators);
          }
        };
    return BatchCursor.of(held).followedBy(this::leftOver);
  }

  private BatchCursor leftOver() {
    release();
    HashPartitions overflow = keys.overflow();
    return overflow == null ? BatchCursor.EMPTY : overflow.each(this::nextPass);
  }

  private BatchCursor nextPass(BatchCursor rows) {
    GroupTable table = new GroupTable(set, execution, depth + 1);
    try {
      rows.drain(execution, table::add);
      return table.results().onEnd(table::close);
    } catch (RuntimeException | Error e) {
      table.close();
      throw e;
    }
  }

  private void release() {
    aggregators.forEach(GroupAggregator::close);
    aggregators.clear();
    keyRows.clear();
    keys.release();
  }

  @Override
  public void close() {
    release();
    keys.close();
  }
}
