package io.ringsql.adapter.execute.buffer;

import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.type.runtime.Cancellation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The order of rows that a collation describes. */
public final class RowOrder {
  private final SortKey[] keys;

  public RowOrder(List<SortKey> keys) {
    this.keys = keys.toArray(SortKey[]::new);
  }

  public int compare(@Nullable Object[] left, @Nullable Object[] right) {
    for (SortKey key : keys) {
      int order = compare(key, left[key.column()], right[key.column()]);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static int compare(SortKey key, @Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      int nullsLast = Boolean.compare(left == null, right == null);
      return key.nullsFirst() ? -nullsLast : nullsLast;
    }
    return key.descending() ? key.order().compare(right, left) : key.order().compare(left, right);
  }

  /** Sorts in place. Rows that tie stay in the order they had. */
  public void sort(List<@Nullable Object[]> rows, Cancellation cancellation) {
    rows.sort(
        (left, right) -> {
          cancellation.check();
          return compare(left, right);
        });
  }
}
