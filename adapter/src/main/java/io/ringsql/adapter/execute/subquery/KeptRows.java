package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.join.JoinSide;
import io.ringsql.adapter.execute.join.JoinTable;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads its input once per execution, into a hash table, or into a file if it does not fit. Each
 * opening returns the rows whose key equals the current value of {@code wanted}'s. Nulls count as
 * equal.
 */
public record KeptRows(Operator input, JoinSide kept, JoinSide wanted) implements Operator {
  @Override
  public BatchCursor open(Execution execution) {
    return execution.state(this, Rows.class, () -> new Rows(this, execution)).matches();
  }

  /** Its memory and its file last until the execution ends. */
  private static final class Rows {
    private final KeptRows plan;
    private final Execution execution;
    private final MemoryAccount memory;
    private final List<RowBatch> parts = new ArrayList<>();
    private final JoinTable table;
    private @Nullable SpilledIndex spilled;

    Rows(KeptRows plan, Execution execution) {
      this.plan = plan;
      this.execution = execution;
      this.memory = new MemoryAccount(execution.memory());
      plan.input.open(execution).drain(execution, batch -> add(batch.compact()));
      if (spilled != null) {
        spilled.finish();
      }
      this.table = new JoinTable(parts, plan.kept, memory, execution);
      parts.clear();
    }

    private void add(RowBatch batch) {
      long bytes = JoinTable.bytesFor(batch, plan.kept);
      parts.add(batch);
      if (spilled == null && SpillSpace.of(execution).mayHold(memory, bytes)) {
        memory.reserve(bytes);
        return;
      }
      spilled = spilled == null ? new SpilledIndex(execution) : spilled;
      memory.releaseAll();
      for (int i = 0; i < parts.size(); i++) {
        for (@Nullable Object[] row : parts.set(i, RowBatch.EMPTY).rows()) {
          spilled.add(keyOf(plan.kept, row), row);
        }
      }
      parts.clear();
    }

    BatchCursor matches() {
      if (spilled == null) {
        return BatchCursor.of(table.matches(RowBatch.of(1), plan.wanted, execution));
      }
      Object key = keyOf(plan.wanted, Expression.NO_ROW);
      return BatchCursor.of(
          spilled.candidates(key).filter(row -> key.equals(keyOf(plan.kept, row))));
    }

    private Object keyOf(JoinSide side, @Nullable Object[] row) {
      return Objects.requireNonNull(side.mapKeyOf(row, execution));
    }
  }
}
