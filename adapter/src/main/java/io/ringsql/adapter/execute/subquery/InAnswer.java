package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.KeySet;
import io.ringsql.adapter.execute.buffer.MemoryAccount;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.buffer.RowKey;
import io.ringsql.adapter.type.runtime.Execution;
import io.ringsql.adapter.type.value.Equality;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers IN. A row that differs from the compared one only where either is null is a maybe. */
final class InAnswer implements Answer {
  private final List<@Nullable Object[]> complete = new ArrayList<>();
  private final List<@Nullable Object[]> withNulls = new ArrayList<>();
  private final KeySet keys;

  InAnswer(Operator rows, Execution execution, MemoryAccount memory) {
    this.keys = new KeySet(memory);
    RowBuffer.drain(
        rows,
        execution,
        row -> {
          // One value of a single column is enough to show that there are any.
          boolean needed = row.length > 1 || row[0] == null || complete.isEmpty();
          if (keys.add(RowKey.ofRow(row)) && needed) {
            memory.reserveRow(row);
            (hasNull(row) ? withNulls : complete).add(row);
          }
        });
  }

  @Override
  public @Nullable Object to(@Nullable Object[] compared) {
    boolean partial = hasNull(compared);
    if (!partial && keys.contains(RowKey.ofRow(compared))) {
      return true;
    }
    boolean maybe =
        anyMayEqual(withNulls, compared) || (partial && anyMayEqual(complete, compared));
    return maybe ? null : false;
  }

  static boolean hasNull(@Nullable Object[] row) {
    return Arrays.asList(row).contains(null);
  }

  private static boolean anyMayEqual(List<@Nullable Object[]> rows, @Nullable Object[] compared) {
    for (@Nullable Object[] row : rows) {
      if (mayEqual(row, compared)) {
        return true;
      }
    }
    return false;
  }

  private static boolean mayEqual(@Nullable Object[] left, @Nullable Object[] right) {
    for (int i = 0; i < left.length; i++) {
      if (left[i] != null
          && right[i] != null
          && !Objects.equals(Equality.key(left[i]), Equality.key(right[i]))) {
        return false;
      }
    }
    return true;
  }
}
