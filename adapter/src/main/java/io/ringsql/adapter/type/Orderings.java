package io.ringsql.adapter.type;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.value.Durations;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.JsonText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.ScalarType;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The one order of each type. */
public final class Orderings {
  private static final Comparator<Object> ZONELESS =
      Comparator.comparing(value -> (LocalDateTime) value);

  private record OfStored(ScalarType type) implements Comparator<Object> {
    @Override
    public int compare(Object left, Object right) {
      return type.compare(left, right);
    }
  }

  private Orderings() {}

  /** Says whether an order has numbers, booleans and times rising, as their longs do. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean isRising(Comparator<Object> order) {
    return order instanceof OfStored || order == ZONELESS;
  }

  /** Says whether an order is that of text, by code point. */
  public static boolean isOfText(Comparator<Object> order) {
    return order instanceof OfStored stored
        && (stored.type() == ScalarType.TEXT || stored.type() == ScalarType.ASCII);
  }

  public static Comparator<Object> of(ScalarType type) {
    return new OfStored(type);
  }

  /** Returns the order of a type's non-null values. Inside a collection or a row, null is high. */
  public static Comparator<Object> of(RelDataType type) {
    Domain domain = Domain.of(type);
    ScalarType stored = domain.stored();
    if (RingTypeFactory.isDuration(type)) {
      return (left, right) -> Durations.compare((String) left, (String) right);
    } else if (domain == Domain.JSON) {
      throw jsonHasNone();
    } else if (domain == Domain.JSONB) {
      return (left, right) -> JsonText.compare((String) left, (String) right);
    } else if (stored != null) {
      return of(stored);
    }
    return switch (domain) {
      case NULL -> Comparator.comparing(Objects::isNull);
      case TIMESTAMP -> ZONELESS;
      case INTERVAL -> Comparator.comparing(value -> ((Interval) value).length());
      case LIST -> {
        RelDataType elementType = requireNonNull(type.getComponentType());
        Comparator<Object> element = of(elementType);
        if (type.getSqlTypeName() == SqlTypeName.MULTISET) {
          Comparator<@Nullable Object> order = nullsHigh(elementType);
          yield (left, right) ->
              inSequence(sorted(left, order), sorted(right, order), i -> element);
        }
        yield (left, right) -> inSequence((List<?>) left, (List<?>) right, i -> element);
      }
      case ROW -> {
        List<Comparator<Object>> fields =
            type.getFieldList().stream().map(field -> of(field.getType())).toList();
        yield (left, right) ->
            inSequence(((RowValue) left).fields(), ((RowValue) right).fields(), fields::get);
      }
      case MAP -> {
        Comparator<Object> key = of(requireNonNull(type.getKeyType()));
        Comparator<Object> value = of(requireNonNull(type.getValueType()));
        yield (left, right) ->
            inSequence(
                keysAndValues(left, key), keysAndValues(right, key), i -> i % 2 == 0 ? key : value);
      }
      default -> throw SqlState.UNSUPPORTED.error("Values of type %s cannot be compared", type);
    };
  }

  public static RingSqlException jsonHasNone() {
    return SqlState.NO_SUCH_FUNCTION.error(
        "Values of type JSON cannot be compared. Cast them to JSONB");
  }

  /** Returns the order of all of a type's values, with null after the rest. */
  public static Comparator<@Nullable Object> nullsHigh(RelDataType type) {
    Comparator<Object> order = of(type);
    return (left, right) -> nullsHigh(left, right, order);
  }

  private static List<@Nullable Object> sorted(
      Object multiset, Comparator<@Nullable Object> order) {
    List<@Nullable Object> elements = new ArrayList<>((List<?>) multiset);
    elements.sort(order);
    return elements;
  }

  private static int inSequence(
      List<? extends @Nullable Object> left,
      List<? extends @Nullable Object> right,
      IntFunction<Comparator<Object>> orders) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      int order = nullsHigh(left.get(i), right.get(i), orders.apply(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }

  private static int nullsHigh(
      @Nullable Object left, @Nullable Object right, Comparator<Object> order) {
    return left == null || right == null
        ? Boolean.compare(left == null, right == null)
        : order.compare(left, right);
  }

  private static List<@Nullable Object> keysAndValues(Object map, Comparator<Object> keyOrder) {
    List<Map.Entry<?, ?>> entries = new ArrayList<>(((Map<?, ?>) map).entrySet());
    entries.sort((left, right) -> nullsHigh(left.getKey(), right.getKey(), keyOrder));
    List<@Nullable Object> flat = new ArrayList<>();
    for (Map.Entry<?, ?> entry : entries) {
      flat.add(entry.getKey());
      flat.add(entry.getValue());
    }
    return flat;
  }
}
