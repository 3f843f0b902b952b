package io.ringsql.adapter.type.value;

import io.ringsql.storage.type.RowValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** SQL's "is not distinct from", in a form that hash tables can use. */
public final class Equality {
  private Equality() {}

  /** Returns an object that equals the key of each value of this type that is not distinct. */
  public static @Nullable Object key(@Nullable Object value) {
    if (value == null || value instanceof String || value instanceof Integer) {
      return value;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros();
    } else if (value instanceof Double number) {
      return number == 0 ? Double.valueOf(0) : number;
    } else if (value instanceof Float number) {
      return number == 0 ? Float.valueOf(0) : number;
    } else if (value instanceof Interval interval) {
      return interval.length();
    } else if (value instanceof RowValue row) {
      return keys(row.fields());
    } else if (value instanceof List<?> list) {
      return keys(list);
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> keys = new HashMap<>();
      map.forEach((k, v) -> keys.put(key(k), key(v)));
      return keys;
    }
    return value;
  }

  private static List<@Nullable Object> keys(List<? extends @Nullable Object> values) {
    List<@Nullable Object> keys = new ArrayList<>(values.size());
    for (Object value : values) {
      keys.add(key(value));
    }
    return keys;
  }
}
