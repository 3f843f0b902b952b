package io.ringsql.adapter.execute.buffer;

import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.cancellation.Cancellation;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The order of rows that a collation describes. */
public final class RowOrder {
  private final SortKey[] keys;

  private record SortKey(
      int column, Comparator<Object> order, boolean descending, boolean nullsFirst) {
    int compare(@Nullable Object left, @Nullable Object right) {
      if (left == null || right == null) {
        int nullsLast = Boolean.compare(left == null, right == null);
        return nullsFirst ? -nullsLast : nullsLast;
      }
      return descending ? order.compare(right, left) : order.compare(left, right);
    }
  }

  /** Orders rows whose columns have the given types. */
  public RowOrder(List<RelFieldCollation> fields, List<RelDataType> columnTypes) {
    this.keys = fields.stream().map(field -> sortKey(field, columnTypes)).toArray(SortKey[]::new);
  }

  public static RowOrder of(RelCollation collation, RelDataType rowType) {
    return new RowOrder(collation.getFieldCollations(), RelOptUtil.getFieldTypeList(rowType));
  }

  private static SortKey sortKey(RelFieldCollation field, List<RelDataType> columnTypes) {
    boolean descending = field.getDirection().isDescending();
    boolean nullsFirst =
        switch (field.nullDirection) {
          case FIRST -> true;
          case LAST -> false;
          case UNSPECIFIED -> descending;
        };
    int column = field.getFieldIndex();
    return new SortKey(column, Orderings.of(columnTypes.get(column)), descending, nullsFirst);
  }

  public int compare(@Nullable Object[] left, @Nullable Object[] right) {
    for (SortKey key : keys) {
      int order = key.compare(left[key.column()], right[key.column()]);
      if (order != 0) {
        return order;
      }
    }
    return 0;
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
