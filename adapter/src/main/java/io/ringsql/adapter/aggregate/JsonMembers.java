package io.ringsql.adapter.aggregate;

import io.ringsql.adapter.buffer.HeapSize;
import io.ringsql.adapter.buffer.MemoryAccount;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlJsonConstructorNullClause;
import org.apache.calcite.sql.fun.SqlJsonArrayAggAggFunction;
import org.apache.calcite.sql.fun.SqlJsonObjectAggAggFunction;
import org.jspecify.annotations.Nullable;

/** JSON_ARRAYAGG, whose argument is a value, or JSON_OBJECTAGG, which has a key before it. */
final class JsonMembers implements Accumulator {
  /** Two bytes a char, as a member and once more in the result. */
  private static final int COPIES = 2;

  private final List<@Nullable Object> values = new ArrayList<>(0);
  private final Map<String, @Nullable Object> members = new LinkedHashMap<>();
  private final int[] arguments;
  private final boolean keepsNulls;
  private final MemoryAccount memory;

  private JsonMembers(int[] arguments, boolean keepsNulls, MemoryAccount memory) {
    this.arguments = arguments;
    this.keepsNulls = keepsNulls;
    this.memory = memory;
    memory.reserve(HeapSize.EMPTY_MAP);
  }

  static Aggregation aggregation(SqlAggFunction function, int[] arguments) {
    SqlJsonConstructorNullClause nulls =
        function instanceof SqlJsonArrayAggAggFunction array
            ? array.getNullClause()
            : ((SqlJsonObjectAggAggFunction) function).getNullClause();
    boolean keepsNulls = nulls == SqlJsonConstructorNullClause.NULL_ON_NULL;
    return (memory, cancellation) -> new JsonMembers(arguments, keepsNulls, memory);
  }

  @Override
  public void add(@Nullable Object[] row) {
    Object value = row[arguments[arguments.length - 1]];
    if (value == null && !keepsNulls) {
      return;
    }
    memory.reserve(HeapSize.LIST_SLOT + COPIES * HeapSize.of(value));
    if (arguments.length == 1) {
      values.add(value);
      return;
    }
    Object key = row[arguments[0]];
    if (key == null) {
      throw SqlState.INVALID_ARGUMENT.error("A key of JSON_OBJECTAGG must not be null");
    }
    memory.reserveEntry(key);
    members.put(ValueText.format(key), value);
  }

  @Override
  public Object result() {
    return ValueText.format(arguments.length == 1 ? values : members);
  }
}
