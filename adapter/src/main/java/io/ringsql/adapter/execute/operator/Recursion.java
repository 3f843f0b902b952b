package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.KeySet;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.value.RowKey;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * WITH RECURSIVE. Each round runs the step over the rows that the round before it returned, until
 * one returns none. Rows are made on demand, so a LIMIT ends a recursion that would not end.
 *
 * <p>The analyzer has made sure that the step gives the column types of the seed.
 */
record Recursion(List<String> name, Operator seed, Operator step, boolean keepsDuplicates)
    implements BufferingOperator {

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    return new Rounds(execution, new KeySet(memory));
  }

  private final class Rounds implements Cursor {
    private final Execution execution;
    private final WorkingTables tables;
    private final KeySet seen;
    private MemoryAccount readMemory;
    private MemoryAccount madeMemory;
    private List<@Nullable Object[]> made = new ArrayList<>();
    private Cursor round;

    /** The rows of the round before, or null while the seed is read. */
    private @Nullable Operator table;

    Rounds(Execution execution, KeySet seen) {
      this.execution = execution;
      this.tables = WorkingTables.of(execution);
      this.seen = seen;
      this.readMemory = new MemoryAccount(execution.memory());
      this.madeMemory = new MemoryAccount(execution.memory());
      this.round = seed.rows(execution);
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      while (true) {
        execution.cancellation().check();
        @Nullable Object[] row =
            table == null
                ? round.next()
                : tables.<@Nullable Object @Nullable []>with(name, table, round::next);
        if (row == null) {
          if (made.isEmpty()) {
            return null;
          }
          startRound();
        } else if (keepsDuplicates || seen.add(RowKey.ofRow(row))) {
          madeMemory.reserveRow(row);
          made.add(row);
          return row;
        }
      }
    }

    private void startRound() {
      round.close();
      readMemory.releaseAll();
      readMemory = madeMemory;
      madeMemory = new MemoryAccount(execution.memory());
      List<@Nullable Object[]> read = made;
      made = new ArrayList<>();
      table = unused -> BatchCursor.of(RowBatch.ofRows(read));
      round = tables.with(name, table, () -> step.rows(execution));
    }

    @Override
    public void close() {
      readMemory.releaseAll();
      madeMemory.releaseAll();
      round.close();
    }
  }
}
