package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.RowKey;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the hash key of a row from one side of a join. */
final class JoinKey {
  private final Expression[] parts;
  private final BitSet nullMatches;

  /** The parts in {@code nullMatches} are compared by IS NOT DISTINCT FROM, the others by "=". */
  JoinKey(List<Expression> parts, BitSet nullMatches) {
    this.parts = parts.toArray(Expression[]::new);
    this.nullMatches = nullMatches;
  }

  /** Returns null for a row that can match nothing. */
  @Nullable Object of(@Nullable Object[] row, Execution execution) {
    @Nullable Object[] values = new Object[parts.length];
    for (int i = 0; i < parts.length; i++) {
      values[i] = parts[i].evaluate(row, execution);
      if (values[i] == null && !nullMatches.get(i)) {
        return null;
      }
    }
    return RowKey.ofRow(values);
  }
}
