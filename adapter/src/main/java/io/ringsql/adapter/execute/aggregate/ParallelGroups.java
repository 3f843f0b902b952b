package io.ringsql.adapter.execute.aggregate;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.hash.KeyHash;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.pipeline.Workers;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;

/**
 * The groups of one grouping set. If the first rows show that there are many, they are divided by
 * key among several tables, which threads fill side by side. So each group still sees its rows in
 * their order, and no function needs a way to merge its states.
 */
final class ParallelGroups implements AutoCloseable {
  private static final int MAX_TABLES = Math.min(Workers.COUNT, 8);
  private static final int ROUND_ROWS = 8 * BatchCursor.BATCH_ROWS;
  private static final long ROUND_BYTES = 4 << 20;

  /** With fewer groups in the first round, dividing the rows costs more than it saves. */
  private static final int MANY_GROUPS = BatchCursor.BATCH_ROWS;

  /** Unlike any by which a table divides its overflow. */
  private static final int SALT = -1;

  private final GroupingSet set;
  private final Execution execution;
  private final List<GroupTable> tables = new ArrayList<>(1);

  /** The first round is kept in case it must be done again. A later one waits to be divided. */
  private final List<RowBatch> round = new ArrayList<>();

  private final MemoryAccount roundMemory;
  private int roundRows;
  private boolean mayDivide;

  ParallelGroups(GroupingSet set, Execution execution) {
    this.set = set;
    this.execution = execution;
    this.roundMemory = new MemoryAccount(execution.memory());
    this.mayDivide = MAX_TABLES > 1 && set.keyColumns().length > 0;
    tables.add(new GroupTable(set, execution, 0));
  }

  void add(RowBatch batch) {
    if (tables.size() == 1) {
      tables.get(0).add(batch);
    }
    if (!mayDivide) {
      return;
    }
    RowBatch kept = batch.compact();
    long bytes = HeapSize.ofBatch(kept);
    round.add(kept);
    roundRows += kept.size();
    boolean hasRoom = execution.memory().canSpare(4 * ROUND_BYTES + bytes);
    if (hasRoom && roundRows < ROUND_ROWS && roundMemory.used() + bytes < ROUND_BYTES) {
      roundMemory.reserve(bytes);
      return;
    }
    if (tables.size() == 1 && hasRoom && tables.get(0).size() >= MANY_GROUPS) {
      tables.remove(0).close();
      while (tables.size() < MAX_TABLES) {
        tables.add(new GroupTable(set, execution, 0));
      }
    }
    endRound();
  }

  private void endRound() {
    mayDivide = tables.size() > 1;
    if (mayDivide) {
      int[] keyColumns = set.keyColumns();
      int[][][] parts = new int[round.size()][][];
      Workers.runAll(
          tables.size(),
          worker -> {
            for (int i = worker; i < parts.length; i += tables.size()) {
              parts[i] = KeyHash.split(round.get(i).project(keyColumns), tables.size(), SALT);
            }
          });
      Workers.runAll(
          tables.size(),
          table -> {
            for (int i = 0; i < parts.length; i++) {
              if (parts[i][table].length > 0) {
                tables.get(table).add(round.get(i).select(parts[i][table]));
              }
            }
          });
    }
    round.clear();
    roundRows = 0;
    roundMemory.releaseAll();
  }

  /** Returns a row for each group. No batch may follow. */
  BatchCursor results() {
    endRound();
    return BatchCursor.concat(Iterators.transform(tables.iterator(), GroupTable::results));
  }

  @Override
  public void close() {
    roundMemory.close();
    tables.forEach(GroupTable::close);
  }
}
