package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.RowValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of a query into one array, multiset or map. */
final class CollectRows {
  private CollectRows() {}

  static BufferingOperator toList(PlanNode.ToList list, Operator input) {
    List<String> names = list.fieldNames();
    Comparator<@Nullable Object> order = list.order();
    return (execution, memory) -> {
      List<@Nullable Object> elements = new ArrayList<>();
      for (@Nullable Object[] row : RowBuffer.readAll(input, execution, memory)) {
        elements.add(names == null ? row[0] : new RowValue(names, Arrays.asList(row)));
      }
      if (order != null) {
        // Equal multisets must be equal lists.
        elements.sort(order);
      }
      return oneValue(Collections.unmodifiableList(elements));
    };
  }

  static BufferingOperator toMap(Comparator<Object> keyOrder, Operator input) {
    return (execution, memory) -> {
      List<@Nullable Object[]> rows = RowBuffer.readAll(input, execution, memory);
      memory.reserve((long) HeapSize.MAP_ENTRY * rows.size());
      Map<Object, @Nullable Object> map = new TreeMap<>(keyOrder);
      for (@Nullable Object[] row : rows) {
        Object key = row[0];
        if (key == null) {
          throw SqlState.INVALID_ARGUMENT.error("A map's key cannot be null");
        }
        map.put(key, row[1]);
      }
      return oneValue(Collections.unmodifiableMap(new LinkedHashMap<>(map)));
    };
  }

  private static Cursor oneValue(Object value) {
    @Nullable Object[] row = {value};
    return Cursor.of(Collections.singletonList(row));
  }
}
