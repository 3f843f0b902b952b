package io.ringsql.adapter.parse.shape;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.JsonInput;
import io.ringsql.adapter.type.value.NamedFields;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.StructType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Where the value for one {@code ?} of a {@link Shape} comes from. */
public sealed interface Argument {
  @Nullable Object value(List<@Nullable Object> parameters);

  /** Returns how many of the user's parameters this argument takes, with repeats. */
  default int parameterCount() {
    return parameterUses(ValueType.ANY).size();
  }

  /** A parameter of the user's, and the type of one place where it is written. */
  record ParameterUse(int index, ValueType type) {}

  /** Returns the user's parameters in this argument, given the type of its place. */
  default List<ParameterUse> parameterUses(ValueType place) {
    if (this instanceof InList list) {
      return usesIn(list.items(), place);
    } else if (this instanceof Nested nested) {
      return usesIn(nested.parts(), Objects.requireNonNullElse(place.element(), ValueType.ANY));
    } else if (this instanceof JsonRow json) {
      return json.text().parameterUses(ValueType.of(ScalarType.TEXT));
    }
    return this instanceof Parameter parameter
        ? List.of(new ParameterUse(parameter.index(), place))
        : List.of();
  }

  private static List<ParameterUse> usesIn(List<Argument> parts, ValueType each) {
    List<ParameterUse> uses = new ArrayList<>();
    parts.forEach(part -> uses.addAll(part.parameterUses(each)));
    return uses;
  }

  /**
   * A number that is written with an exponent, or as a negative zero. In an expression it is a
   * double, which may lack some of its digits, or a decimal, which has no negative zero.
   */
  record SpelledNumber(Object constant, String text) implements Argument {
    @Override
    public Object value(List<@Nullable Object> parameters) {
      return constant;
    }

    /** Returns what to write to a column whose values have this class. */
    public Object storedAs(Class<?> column) {
      boolean isFloat = column == Double.class || column == Float.class;
      if (column == BigDecimal.class || column == Long.class) {
        return Conversions.toNumber(text, BigDecimal.class);
      }
      return isFloat && isNegativeZero() ? (Object) (-0.0) : constant;
    }

    /** Returns it as a part of a collection or a row, whose column is not known yet. */
    Object asPart() {
      return storedAs(isNegativeZero() ? Double.class : BigDecimal.class);
    }

    /** Returns it as a value that can name the partition -0.0, which only a double can. */
    Argument asKey() {
      return isNegativeZero() ? new Literal(-0.0) : this;
    }

    private boolean isNegativeZero() {
      return text.startsWith("-") && ((Number) constant).doubleValue() == 0;
    }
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

  /** What a literal with parts is. A map's and a user type's parts come in pairs. */
  enum Form {
    LIST,
    SET,
    MAP,
    FIELDS,
    TUPLE
  }

  /** A literal of CQL in brackets or braces. The column that it meets checks its parts. */
  record Nested(Form form, List<Argument> parts) implements Argument {
    @Override
    public Object value(List<@Nullable Object> parameters) {
      List<@Nullable Object> values = new ArrayList<>(parts.size());
      for (Argument part : parts) {
        values.add(part instanceof SpelledNumber number ? number.asPart() : part.value(parameters));
      }
      return switch (form) {
        case LIST -> values;
        case SET -> asSet(values);
        case MAP -> NamedFields.pairsOf(values);
        case FIELDS -> NamedFields.of(values);
        case TUPLE -> new RowValue(StructType.positionalNames(values.size()), values);
      };
    }

    /** Elements of several classes have no order until a column gives them its type. */
    private static List<@Nullable Object> asSet(List<@Nullable Object> elements) {
      for (ScalarType type : ScalarType.values()) {
        if (elements.stream().allMatch(type.javaClass()::isInstance)) {
          Set<Object> sorted = new TreeSet<>(type::compare);
          elements.forEach(element -> sorted.add(requireNonNull(element)));
          return new ArrayList<>(sorted);
        }
      }
      return elements;
    }
  }

  /**
   * The text of INSERT JSON, as a row with each member's JSON under its column's name. So its type,
   * by which plans are cached, says which columns it writes.
   */
  record JsonRow(Argument text) implements Argument {
    @Override
    public Object value(List<@Nullable Object> parameters) {
      Object document = text.value(parameters);
      if (document instanceof String json) {
        return JsonInput.members(json);
      }
      throw SqlState.TYPE_MISMATCH.error(
          "INSERT JSON takes text, not %s", ValueText.excerpt(document));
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
