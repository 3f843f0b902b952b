package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.RowOperator;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.join.JoinTable;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.RowKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads its input into a hash table, once per execution. Each opening returns the rows whose key
 * equals the current value of {@code wantedKey}. Nulls count as equal.
 */
public record KeptRows(
    Operator input, List<BatchExpression> rowKey, List<BatchExpression> wantedKey)
    implements RowOperator {
  @Override
  public Cursor rows(Execution execution) {
    JoinTable rows = execution.state(this, JoinTable.class, () -> read(execution));
    return Cursor.of(
        rows.isEmpty() ? List.of() : rows.matches(key(wantedKey, Expression.NO_ROW, execution)));
  }

  private JoinTable read(Execution execution) {
    MemoryAccount memory = new MemoryAccount(execution.memory());
    JoinTable rows = new JoinTable(memory);
    RowBuffer.drain(
        input,
        execution,
        row -> {
          memory.reserveRow(row);
          rows.add(key(rowKey, row, execution), row);
        });
    return rows;
  }

  private static Object key(
      List<BatchExpression> parts, @Nullable Object[] row, Execution execution) {
    return RowKey.ofRow(Expression.evaluateAll(parts, row, execution));
  }
}
