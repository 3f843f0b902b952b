package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.buffer.MemoryAccount;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.JsonFunctions;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlJsonConstructorNullClause;
import org.apache.calcite.sql.fun.SqlJsonArrayAggAggFunction;
import org.apache.calcite.sql.fun.SqlJsonObjectAggAggFunction;
import org.jspecify.annotations.Nullable;

/** JSON_ARRAYAGG, whose argument is a value, or JSON_OBJECTAGG, which has a key before it. */
final class JsonMembers implements Accumulator {
  /** The functions whose text is JSON already, and so is nested rather than quoted. */
  private static final Set<String> MAKE_JSON = Set.of("JSON_OBJECT", "JSON_ARRAY", "JSON_QUERY");

  private final StringBuilder members = new StringBuilder(0);
  private final int[] arguments;
  private final boolean keepsNulls;
  private final boolean nests;
  private final MemoryAccount memory;
  private final ZoneId zone;

  private JsonMembers(
      int[] arguments, boolean keepsNulls, boolean nests, MemoryAccount memory, ZoneId zone) {
    this.zone = zone;
    this.arguments = arguments;
    this.keepsNulls = keepsNulls;
    this.nests = nests;
    this.memory = memory;
    memory.reserveValue("");
  }

  static Aggregation aggregation(SqlAggFunction function, int[] arguments, List<RexNode> columns) {
    SqlJsonConstructorNullClause nulls =
        function instanceof SqlJsonArrayAggAggFunction array
            ? array.getNullClause()
            : ((SqlJsonObjectAggAggFunction) function).getNullClause();
    boolean keepsNulls = nulls == SqlJsonConstructorNullClause.NULL_ON_NULL;
    boolean nests =
        columns.get(arguments[arguments.length - 1]) instanceof RexCall value
            && MAKE_JSON.contains(value.getOperator().getName());
    return (memory, execution) ->
        new JsonMembers(arguments, keepsNulls, nests, memory, execution.zone());
  }

  @Override
  public void add(@Nullable Object[] row) {
    Object value = row[arguments[arguments.length - 1]];
    if (value == null && !keepsNulls) {
      return;
    }
    String member = nests && value instanceof String json ? json : toJson(value);
    if (isObject()) {
      Object key = row[arguments[0]];
      if (key == null) {
        throw SqlState.INVALID_ARGUMENT.error("A key of JSON_OBJECTAGG must not be null");
      }
      member = toJson(ValueText.format(key, zone)) + ":" + member;
    }
    memory.reserve(Concatenation.BYTES_PER_CHAR * (member.length() + 1L));
    members.append(members.isEmpty() ? "" : ",").append(member);
  }

  private String toJson(@Nullable Object value) {
    if (value instanceof JsonFunctions.JsonValueContext formatJson) {
      return JsonFunctions.jsonize(formatJson);
    }
    // The text of a list is JSON.
    String list = ValueText.format(Collections.singletonList(value), zone);
    return list.substring(1, list.length() - 1);
  }

  private boolean isObject() {
    return arguments.length == 2;
  }

  @Override
  public Object result() {
    return isObject() ? "{" + members + "}" : "[" + members + "]";
  }
}
