package io.ringsql.adapter.parse.shape;

import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the value for one {@code ?} of a {@link Shape} comes from. */
public sealed interface Argument {
  @Nullable Object value(List<@Nullable Object> parameters);

  /** Returns how many of the user's parameters this argument takes. */
  default int parameterCount() {
    if (this instanceof InList list) {
      return list.items().stream().mapToInt(Argument::parameterCount).sum();
    }
    return this instanceof Parameter ? 1 : 0;
  }

  record Literal(@Nullable Object constant) implements Argument {
    @Override
    public @Nullable Object value(List<@Nullable Object> parameters) {
      return constant;
    }
  }

  record Parameter(int index) implements Argument {
    @Override
    public @Nullable Object value(List<@Nullable Object> parameters) {
      return parameters.get(index);
    }
  }

  /** The items of an IN list, as a list whose elements all have one class. */
  record InList(List<Argument> items) implements Argument {
    private static final List<Class<?>> WIDENING =
        List.of(Byte.class, Short.class, Integer.class, Long.class, BigDecimal.class, Double.class);

    @Override
    public Object value(List<@Nullable Object> parameters) {
      List<@Nullable Object> values = new ArrayList<>(items.size());
      Class<?> common = null;
      for (Argument item : items) {
        Object value = item.value(parameters);
        values.add(value);
        if (value != null) {
          common = common == null ? value.getClass() : wider(common, value.getClass());
        }
      }
      for (int i = 0; i < values.size(); i++) {
        Object value = values.get(i);
        if (value != null && common != null && value.getClass() != common) {
          values.set(i, Conversions.toNumber(value, common));
        }
      }
      return values;
    }

    private static Class<?> wider(Class<?> left, Class<?> right) {
      if (left == right) {
        return left;
      }
      if (!WIDENING.contains(left) || !WIDENING.contains(right)) {
        throw SqlState.TYPE_MISMATCH.error("An IN list mixes values of different types");
      }
      return WIDENING.get(Math.max(WIDENING.indexOf(left), WIDENING.indexOf(right)));
    }
  }
}
