package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import java.util.Comparator;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Answers SOME with a comparison other than {@code =}, for which the two ends are enough. */
final class Extremes implements Answer {
  private final SqlKind comparison;
  private final Comparator<Object> order;
  private @Nullable Object lowest;
  private @Nullable Object highest;
  private boolean hasNull;

  Extremes(Operator rows, Execution execution, SqlKind comparison, Comparator<Object> order) {
    this.comparison = comparison;
    this.order = order;
    RowBuffer.drain(rows, execution, row -> add(row[0]));
  }

  private void add(@Nullable Object value) {
    if (value == null) {
      hasNull = true;
      return;
    }
    lowest = lowest == null || order.compare(value, lowest) < 0 ? value : lowest;
    highest = highest == null || order.compare(value, highest) > 0 ? value : highest;
  }

  @Override
  public @Nullable Object to(@Nullable Object[] compared) {
    Object value = compared[0];
    if (lowest != null && highest != null) {
      if (value == null) {
        return null;
      }
      if (holds(order.compare(value, lowest)) || holds(order.compare(value, highest))) {
        return true;
      }
    }
    return hasNull ? null : false;
  }

  private boolean holds(int sign) {
    return switch (comparison) {
      case LESS_THAN -> sign < 0;
      case LESS_THAN_OR_EQUAL -> sign <= 0;
      case GREATER_THAN -> sign > 0;
      case GREATER_THAN_OR_EQUAL -> sign >= 0;
      default -> sign != 0;
    };
  }
}
