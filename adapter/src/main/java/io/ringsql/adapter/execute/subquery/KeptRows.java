package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.join.JoinSide;
import io.ringsql.adapter.execute.join.JoinTable;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads its input into a hash table, once per execution. Each opening returns the rows whose key
 * equals the current value of {@code wanted}'s. Nulls count as equal.
 */
public record KeptRows(Operator input, JoinSide kept, JoinSide wanted) implements Operator {
  @Override
  public BatchCursor open(Execution execution) {
    JoinTable rows = execution.state(this, JoinTable.class, () -> read(execution));
    return BatchCursor.of(rows.matches(RowBatch.of(1), wanted, execution));
  }

  private JoinTable read(Execution execution) {
    MemoryAccount memory = new MemoryAccount(execution.memory());
    List<RowBatch> parts = new ArrayList<>();
    input
        .open(execution)
        .drain(
            execution,
            batch -> {
              RowBatch compact = batch.compact();
              memory.reserve(JoinTable.bytesFor(compact, kept));
              parts.add(compact);
            });
    return new JoinTable(parts, kept, memory, execution);
  }
}
