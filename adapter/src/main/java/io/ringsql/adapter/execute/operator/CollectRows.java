package io.ringsql.adapter.execute.operator;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.HeapSize;
import io.ringsql.adapter.execute.buffer.MemoryAccount;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.RowValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of a query into one array, multiset or map. */
final class CollectRows implements BufferingOperator {
  private final Operator input;
  private final RelDataType type;
  private final RelDataType inputType;

  CollectRows(Collect collect, Operator input) {
    this.input = input;
    this.type = collect.getRowType().getFieldList().get(0).getType();
    this.inputType = collect.getInput().getRowType();
  }

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    List<@Nullable Object[]> rows = RowBuffer.readAll(input, execution, memory);
    @Nullable Object[] result = {SqlTypeUtil.isMap(type) ? toMap(rows, memory) : toList(rows)};
    return Cursor.of(Collections.singletonList(result));
  }

  private List<@Nullable Object> toList(List<@Nullable Object[]> rows) {
    RelDataType element = requireNonNull(type.getComponentType());
    boolean bare =
        inputType.getFieldCount() == 1
            && structDepth(element) == structDepth(inputType.getFieldList().get(0).getType());
    List<String> names = bare ? List.of() : element.getFieldNames();
    List<@Nullable Object> elements = new ArrayList<>(rows.size());
    for (@Nullable Object[] row : rows) {
      elements.add(bare ? row[0] : new RowValue(names, Arrays.asList(row)));
    }
    if (type.getSqlTypeName() == SqlTypeName.MULTISET) {
      // Equal multisets must be equal lists.
      elements.sort(Orderings.nullsHigh(element));
    }
    return Collections.unmodifiableList(elements);
  }

  /** Calcite may or may not wrap a lone column, which may itself be a row, in a row. */
  private static int structDepth(RelDataType type) {
    return type.isStruct() ? 1 + structDepth(type.getFieldList().get(0).getType()) : 0;
  }

  private Map<Object, @Nullable Object> toMap(List<@Nullable Object[]> rows, MemoryAccount memory) {
    memory.reserve((long) HeapSize.MAP_ENTRY * rows.size());
    Map<Object, @Nullable Object> map =
        new TreeMap<>(Orderings.of(requireNonNull(type.getKeyType())));
    for (@Nullable Object[] row : rows) {
      Object key = row[0];
      if (key == null) {
        throw SqlState.INVALID_ARGUMENT.error("A map's key cannot be null");
      }
      map.put(key, row[1]);
    }
    return Collections.unmodifiableMap(new LinkedHashMap<>(map));
  }
}
