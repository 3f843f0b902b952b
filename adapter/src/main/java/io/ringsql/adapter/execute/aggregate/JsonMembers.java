package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.time.ZoneId;
import java.util.Collections;
import org.apache.calcite.runtime.JsonFunctions;
import org.jspecify.annotations.Nullable;

/** JSON_ARRAYAGG, which takes a value, or JSON_OBJECTAGG, which takes a key and a value. */
final class JsonMembers implements Accumulator {
  private final StringBuilder members = new StringBuilder(0);
  private final int[] arguments;
  private final boolean keepsNulls;
  private final boolean nests;
  private final MemoryAccount memory;
  private final ZoneId zone;

  JsonMembers(
      int[] arguments, boolean keepsNulls, boolean nests, MemoryAccount memory, ZoneId zone) {
    this.zone = zone;
    this.arguments = arguments;
    this.keepsNulls = keepsNulls;
    this.nests = nests;
    this.memory = memory;
    memory.reserveValue("");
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
    // Lists are formatted as JSON, so format a list of this one value and strip the brackets.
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
