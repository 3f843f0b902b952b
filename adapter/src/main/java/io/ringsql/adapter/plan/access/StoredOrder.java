package io.ringsql.adapter.plan.access;

import io.ringsql.adapter.analyze.algebra.ColumnOrder;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.util.List;

/** Whether reading each partition forwards or backwards gives the order that a query wants. */
enum StoredOrder {
  FORWARDS,
  BACKWARDS,
  NEITHER;

  /** A column that has one value in a partition, or in all of {@code region}, orders nothing. */
  static StoredOrder giving(List<ColumnOrder> wanted, Table table, Region region) {
    if (wanted.isEmpty()) {
      return FORWARDS;
    }
    List<TableColumn> varying =
        table.clustering().stream().filter(column -> region.onlyValue(column) == null).toList();
    // On Cassandra, two rows can have keys that differ only in the sign of a zero.
    boolean keysMayTie =
        table.clustering().stream()
            .anyMatch(key -> key.type() == ScalarType.FLOAT || key.type() == ScalarType.DOUBLE);
    StoredOrder direction = null;
    int matched = 0;
    for (ColumnOrder order : wanted) {
      if (matched == varying.size() && !keysMayTie) {
        break;
      }
      TableColumn column = order.column();
      if (matched < varying.size()
          && column.equals(varying.get(matched))
          && column.type() instanceof ScalarType) {
        StoredOrder needed = order.descending() == column.descending() ? FORWARDS : BACKWARDS;
        if (direction != null && direction != needed) {
          return NEITHER;
        }
        direction = needed;
        matched++;
      } else if (!column.isKey() || varying.indexOf(column) >= matched) {
        return NEITHER;
      }
    }
    return direction == null ? FORWARDS : direction;
  }
}
