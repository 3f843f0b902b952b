package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.BIGINT;
import static io.ringsql.adapter.type.function.Type.TEXT;
import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.CatalogType;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Equality;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.SequenceType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Builds arrays, multisets and maps, and looks into them. Arrays count from one. */
final class CollectionFunctions {
  /** About as many elements as fit the limit on a value. */
  private static final int BYTES_PER_ELEMENT = 4;

  private CollectionFunctions() {}

  static void define(LibraryBuilder library) {
    library.add("ARRAY", (types, operands) -> bindList(types, operands, false));
    library.add("MULTISET", (types, operands) -> bindList(types, operands, true));
    library.add("MAP", CollectionFunctions::bindMap);
    library.add("ITEM", CollectionFunctions::bindItem);
    library.add("|| ARRAY_CAT", CollectionFunctions::bindConcatenation);
    library.add("CARDINALITY COLLECTION_COUNT", ofCollection(Domain.INT, size -> size));
    library.add("ARRAY_LENGTH", CollectionFunctions::bindLength);
    library.add("IS_EMPTY", ofCollection(Domain.BOOLEAN, size -> size == 0));
    library.add("ELEMENT", CollectionFunctions::bindElement);
    library.add("STRING_TO_ARRAY", CollectionFunctions::bindSplit);
    library.add("ARRAY_TO_STRING", CollectionFunctions::bindJoin);
  }

  static @Nullable Binding bindList(
      RingTypeFactory types, List<RelDataType> operands, boolean isMultiset) {
    RelDataType element = commonType(types, operands);
    if (element == null) {
      return null;
    }
    Comparator<@Nullable Object> order = isMultiset ? Orderings.nullsHigh(element) : null;
    return new Binding(
        Collections.nCopies(operands.size(), element),
        isMultiset ? types.createMultisetType(element, -1) : types.createArrayType(element, -1),
        inputs ->
            (row, execution) -> {
              List<@Nullable Object> list = new ArrayList<>(inputs.size());
              inputs.forEach(input -> list.add(input.evaluate(row, execution)));
              if (order != null) {
                list.sort(order);
              }
              return Collections.unmodifiableList(list);
            });
  }

  static @Nullable Binding bindMap(RingTypeFactory types, List<RelDataType> operands) {
    RelDataType key = commonType(types, everyOther(operands, 0));
    RelDataType value = commonType(types, everyOther(operands, 1));
    if (operands.size() % 2 != 0 || key == null || value == null) {
      return null;
    }
    Comparator<Object> order = Orderings.of(key);
    return new Binding(
        IntStream.range(0, operands.size()).mapToObj(i -> i % 2 == 0 ? key : value).toList(),
        types.createMapType(key, value),
        inputs ->
            (row, execution) -> {
              Map<Object, @Nullable Object> map = new TreeMap<>(order);
              for (int i = 0; i < inputs.size(); i += 2) {
                Object name = inputs.get(i).evaluate(row, execution);
                if (name == null) {
                  throw SqlState.INVALID_ARGUMENT.error("A map's key cannot be null");
                }
                map.put(name, inputs.get(i + 1).evaluate(row, execution));
              }
              return Collections.unmodifiableMap(new LinkedHashMap<>(map));
            });
  }

  private static @Nullable Binding bindItem(RingTypeFactory types, List<RelDataType> operands) {
    if (operands.size() != 2) {
      return null;
    }
    RelDataType collection = operands.get(0);
    Domain index = Domain.of(operands.get(1));
    if (RingTypeFactory.dataType(collection) instanceof SequenceType.SetOf set
        && !index.isInteger()
        && index != Domain.NULL) {
      // As in CQL, tags['a'] is that element if the set has it.
      return strict(
          types,
          operands,
          requireNonNull(collection.getComponentType()),
          (values, execution) -> {
            Object wanted = Conversions.toStored(values[1], set.element(), execution.zone());
            return ((List<?>) values[0])
                .stream()
                    .filter(each -> set.element().compare(each, wanted) == 0)
                    .findAny()
                    .orElse(null);
          });
    } else if (Domain.of(collection) == Domain.LIST
        && index.common(Domain.BIGINT) == Domain.BIGINT) {
      int first = CatalogType.lowerBound(collection);
      return strict(
          types,
          List.of(collection, types.typeFor(Domain.BIGINT, true)),
          requireNonNull(collection.getComponentType()),
          (values, execution) -> {
            List<?> list = (List<?>) values[0];
            long position = BIGINT.cast(values[1]);
            return position >= first && position - first < list.size()
                ? list.get((int) position - first)
                : null;
          });
    } else if (Domain.of(collection) != Domain.MAP) {
      return null;
    }
    RelDataType value = requireNonNull(collection.getValueType());
    RelDataType key =
        commonType(types, List.of(requireNonNull(collection.getKeyType()), operands.get(1)));
    return key == null
        ? null
        : strict(
            types,
            List.of(types.createMapType(key, value), key),
            value,
            (values, execution) -> lookUp((Map<?, ?>) values[0], values[1]));
  }

  private static @Nullable Object lookUp(Map<?, ?> map, Object key) {
    Object wanted = Equality.key(key);
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (Objects.equals(Equality.key(entry.getKey()), wanted)) {
        return entry.getValue();
      }
    }
    return null;
  }

  private static @Nullable Binding bindConcatenation(
      RingTypeFactory types, List<RelDataType> operands) {
    RelDataType common = commonType(types, operands);
    if (common == null || Domain.of(common) != Domain.LIST) {
      return null;
    }

    return new Binding(
        List.of(common, common),
        types.combined(common),
        inputs ->
            (row, execution) -> {
              List<?> left = (List<?>) inputs.get(0).evaluate(row, execution);
              List<?> right = (List<?>) inputs.get(1).evaluate(row, execution);
              if (left == null || right == null) {
                return left == null ? right : left;
              }
              checkSize((long) left.size() + right.size());
              List<@Nullable Object> both = new ArrayList<>(left);
              both.addAll(right);
              return Collections.unmodifiableList(both);
            });
  }

  private static @Nullable Binding bindElement(RingTypeFactory types, List<RelDataType> operands) {
    if (operands.size() != 1 || Domain.of(operands.get(0)) != Domain.LIST) {
      return null;
    }
    return strict(
        types,
        operands,
        requireNonNull(operands.get(0).getComponentType()),
        (values, execution) -> {
          List<?> list = (List<?>) values[0];
          if (list.size() > 1) {
            throw SqlState.MORE_THAN_ONE_ROW.error("ELEMENT was given %d elements", list.size());
          }
          return list.isEmpty() ? null : list.get(0);
        });
  }

  private static @Nullable Binding bindLength(RingTypeFactory types, List<RelDataType> operands) {
    if (operands.size() != 2
        || !EnumSet.of(Domain.LIST, Domain.NULL).contains(Domain.of(operands.get(0)))
        || !(Domain.of(operands.get(1)).isInteger() || isText(operands.get(1)))) {
      return null;
    }
    return strict(
        types,
        List.of(operands.get(0), types.typeFor(Domain.BIGINT, true)),
        types.typeFor(Domain.INT, true),
        (values, execution) -> length(values[0], BIGINT.cast(values[1])));
  }

  /** An empty array has no dimensions. Of nested arrays, the first gives the next dimension. */
  static @Nullable Integer length(@Nullable Object value, long dimension) {
    if (dimension < 1 || !(value instanceof List<?> list) || list.isEmpty()) {
      return null;
    }
    return dimension == 1 ? Integer.valueOf(list.size()) : length(list.get(0), dimension - 1);
  }

  private static @Nullable Binding bindSplit(RingTypeFactory types, List<RelDataType> operands) {
    if (operands.size() != 2 || !operands.stream().allMatch(CollectionFunctions::isText)) {
      return null;
    }
    return strict(
        types,
        operands,
        types.createArrayType(types.typeFor(Domain.TEXT, true), -1),
        (values, execution) ->
            values[0].equals("")
                ? List.of()
                : TextFunctions.split(TEXT.cast(values[0]), TEXT.cast(values[1])));
  }

  /** A null element is left out, unless a third operand gives its text. */
  private static @Nullable Binding bindJoin(RingTypeFactory types, List<RelDataType> operands) {
    if (operands.size() < 2
        || operands.size() > 3
        || Domain.of(operands.get(0)) != Domain.LIST
        || !operands.stream().skip(1).allMatch(CollectionFunctions::isText)) {
      return null;
    }
    return new Binding(
        operands,
        types.typeFor(Domain.TEXT, true),
        inputs ->
            (row, context) -> {
              List<?> array = (List<?>) inputs.get(0).evaluate(row, context);
              String separator = (String) inputs.get(1).evaluate(row, context);
              Object forNull = inputs.size() > 2 ? inputs.get(2).evaluate(row, context) : null;
              if (array == null || separator == null) {
                return null;
              }
              StringJoiner text = new StringJoiner(separator);
              for (Object element : array) {
                Object shown = element == null ? forNull : element;
                if (shown != null) {
                  TextFunctions.checkSize(
                      text.add(ValueText.format(shown, context.zone())).length());
                }
              }
              return text.toString();
            });
  }

  private static Overload ofCollection(Domain result, IntFunction<Object> ofSize) {
    Set<Domain> collections = EnumSet.of(Domain.LIST, Domain.MAP, Domain.NULL);
    return (types, operands) ->
        operands.size() != 1 || !collections.contains(Domain.of(operands.get(0)))
            ? null
            : strict(
                types,
                operands,
                types.typeFor(result, true),
                (values, execution) ->
                    ofSize.apply(
                        values[0] instanceof Map<?, ?> map
                            ? map.size()
                            : ((List<?>) values[0]).size()));
  }

  static Binding strict(
      RingTypeFactory types,
      List<RelDataType> parameters,
      RelDataType result,
      FixedOverload.Body body) {
    return new Binding(
        parameters,
        types.createTypeWithNullability(result, true),
        inputs -> FixedOverload.strict(inputs, Domain.of(result), body));
  }

  static void checkSize(long elements) {
    TextFunctions.checkSize(elements * BYTES_PER_ELEMENT);
  }

  static boolean isText(RelDataType type) {
    return Domain.of(type) == Domain.TEXT || Domain.of(type) == Domain.NULL;
  }

  private static @Nullable RelDataType commonType(
      RingTypeFactory types, List<RelDataType> operands) {
    RelDataType common =
        operands.isEmpty() ? types.typeFor(Domain.NULL, true) : types.leastRestrictive(operands);
    return common == null ? null : types.createTypeWithNullability(common, true);
  }

  static List<RelDataType> everyOther(List<RelDataType> operands, int first) {
    return IntStream.iterate(first, i -> i < operands.size(), i -> i + 2)
        .mapToObj(operands::get)
        .toList();
  }
}
