package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.KeySet;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.BatchBuffer;
import io.ringsql.adapter.execute.spill.RowGatherer;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.value.RowKey;
import io.ringsql.storage.vector.RowBatch;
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
    private final RowGatherer gatherer;
    private BatchBuffer read;
    private BatchBuffer made;
    private Cursor round;

    /** The rows of the round before, or null while the seed is read. */
    private @Nullable Operator table;

    Rounds(Execution execution, KeySet seen) {
      this.execution = execution;
      this.tables = WorkingTables.of(execution);
      this.seen = seen;
      this.read = new BatchBuffer(execution);
      this.made = new BatchBuffer(execution);
      this.gatherer = new RowGatherer(this::keep, execution);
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
          gatherer.flush();
          if (made.rows() == 0) {
            return null;
          }
          startRound();
        } else if (keepsDuplicates || seen.add(RowKey.ofRow(row))) {
          gatherer.add(row);
          return row;
        }
      }
    }

    private void keep(RowBatch batch) {
      made.add(batch);
    }

    private void startRound() {
      round.close();
      read.close();
      read = made;
      made = new BatchBuffer(execution);
      BatchBuffer rows = read;
      table = unused -> rows.read();
      round = tables.with(name, table, () -> step.rows(execution));
    }

    @Override
    public void close() {
      read.close();
      made.close();
      round.close();
    }
  }
}
