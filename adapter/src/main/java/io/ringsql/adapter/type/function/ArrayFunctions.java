package io.ringsql.adapter.type.function;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.ringsql.adapter.type.CatalogType;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.Equality;
import io.ringsql.storage.type.RowValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's functions and operators of arrays. */
public final class ArrayFunctions {
  public static final String SLICE = "$SLICE";

  /** With a comparison's symbol after it, this names the routine of {@code x < ANY (array)}. */
  public static final String ANY = "$ANY";

  /** Computes a result from an array and a value of its elements' type. Either may be null. */
  private interface ElementBody {
    @Nullable Object apply(
        @Nullable List<?> array,
        @Nullable Object value,
        Supplier<Comparator<@Nullable Object>> order);
  }

  private ArrayFunctions() {}

  static void define(LibraryBuilder library) {
    library.add("ARRAY_LOWER", ofDimension(false, (first, length) -> length == 0 ? null : first));
    library.add(
        "ARRAY_UPPER",
        ofDimension(false, (first, length) -> length == 0 ? null : first + length - 1));
    library.add(
        "GENERATE_SUBSCRIPTS",
        ofDimension(
            true, (first, length) -> IntStream.range(first, first + length).boxed().toList()));
    library.add("_PG_EXPANDARRAY", ArrayFunctions::bindNumbered);
    library.add(SLICE, ArrayFunctions::bindSlice);
    library.add("ARRAY_POSITION", ArrayFunctions::bindPosition);
    Overload append = withElement(0, null, (array, value, order) -> inserted(array, value, false));
    Overload prepend = withElement(1, null, (array, value, order) -> inserted(array, value, true));
    library.add("ARRAY_APPEND", append);
    library.add("ARRAY_PREPEND", prepend);
    for (Overload extension : List.of(append, prepend)) {
      // Beside this operator, text may be how an array is written.
      library.add(
          "||",
          (types, operands) ->
              operands.stream().anyMatch(CollectionFunctions::isText)
                  ? null
                  : extension.bind(types, operands));
    }
    library.add(
        "ARRAY_REMOVE",
        withElement(
            0,
            null,
            (array, value, order) ->
                array == null
                    ? null
                    : array.stream()
                        .filter(each -> order.get().compare(each, value) != 0)
                        .toList()));
    library.add("@>", ofTwo((left, right) -> right.stream().allMatch(left::contains)));
    library.add("<@", ofTwo((left, right) -> left.stream().allMatch(right::contains)));
    library.add("&&", ofTwo((left, right) -> left.stream().anyMatch(right::contains)));
    defineAny(library, "<>", order -> order != 0);
    defineAny(library, "<", order -> order < 0);
    defineAny(library, "<=", order -> order <= 0);
    defineAny(library, ">", order -> order > 0);
    defineAny(library, ">=", order -> order >= 0);
    for (String like : List.of("LIKE", "ILIKE")) {
      library.add(ANY + "_" + like, anyMatch(like, true));
      library.add(ANY + "_NOT_" + like, anyMatch(like, false));
    }
  }

  /** Says whether a routine that matches a text gives {@code wanted} for any of some patterns. */
  private static Overload anyMatch(String routine, boolean wanted) {
    return (types, operands) -> {
      RelDataType text = types.typeFor(Domain.TEXT, true);
      Expression matches =
          requireNonNull(Library.find(routine))
              .bind(types, List.of(text, text))
              .body()
              .apply(List.of((pair, context) -> pair[0], (pair, context) -> pair[1]));
      return new Binding(
          List.of(text, types.createTypeWithNullability(types.createArrayType(text, -1), true)),
          types.typeFor(Domain.BOOLEAN, true),
          inputs ->
              (row, context) -> {
                Object value = inputs.get(0).evaluate(row, context);
                return any(
                    (List<?>) inputs.get(1).evaluate(row, context),
                    value,
                    pattern ->
                        Objects.equals(
                            wanted,
                            matches.evaluate(new @Nullable Object[] {value, pattern}, context)));
              });
    };
  }

  /** Gives NULL if no element passes the test, but an unknown one might. */
  private static @Nullable Boolean any(
      @Nullable List<?> array, @Nullable Object value, Predicate<Object> test) {
    Boolean any = array == null ? null : false;
    for (Object element : array == null ? List.of() : array) {
      if (value == null || element == null) {
        any = null;
      } else if (test.test(element)) {
        return true;
      }
    }
    return any;
  }

  private static Overload ofDimension(
      boolean givesArray, LibraryBuilder.Binary<Integer, Integer, Object> ofBounds) {
    return (types, operands) -> {
      if (operands.size() != 2 || !isArray(operands.get(0)) || !isInteger(operands.get(1))) {
        return null;
      }
      RelDataType number = types.typeFor(Domain.INT, true);
      int first = CatalogType.lowerBound(operands.get(0));
      return CollectionFunctions.strict(
          types,
          List.of(operands.get(0), types.typeFor(Domain.BIGINT, true)),
          givesArray ? types.createArrayType(number, -1) : number,
          (values, context) ->
              ofBounds.apply(
                  first,
                  Objects.requireNonNullElse(
                      CollectionFunctions.length(values[0], (Long) values[1]), 0)));
    };
  }

  /** Gives each element {@code x} with its place {@code n}, from one. */
  private static @Nullable Binding bindNumbered(RingTypeFactory types, List<RelDataType> operands) {
    if (operands.size() != 1 || Domain.of(operands.get(0)) != Domain.LIST) {
      return null;
    }
    List<String> names = List.of("x", "n");
    RelDataType row =
        types.createStructType(
            List.of(elementOf(types, operands.get(0)), types.typeFor(Domain.INT, true)), names);
    return CollectionFunctions.strict(
        types,
        operands,
        types.createArrayType(types.createTypeWithNullability(row, true), -1),
        (values, context) -> {
          List<?> array = (List<?>) values[0];
          return IntStream.range(0, array.size())
              .mapToObj(
                  i -> new RowValue(names, Arrays.<@Nullable Object>asList(array.get(i), i + 1)))
              .toList();
        });
  }

  private static @Nullable Binding bindSlice(RingTypeFactory types, List<RelDataType> operands) {
    if (Domain.of(operands.get(0)) != Domain.LIST
        || !isInteger(operands.get(1))
        || !isInteger(operands.get(2))) {
      return null;
    }
    RelDataType bound = types.typeFor(Domain.INT, true);
    long first = CatalogType.lowerBound(operands.get(0));
    return CollectionFunctions.strict(
        types,
        List.of(operands.get(0), bound, bound),
        types.createArrayType(elementOf(types, operands.get(0)), -1),
        (values, context) -> {
          List<?> array = (List<?>) values[0];
          long from = Math.max(0, (Integer) values[1] - first);
          long to = Math.min(array.size(), (Integer) values[2] - first + 1);
          return from < to ? array.subList((int) from, (int) to).stream().toList() : List.of();
        });
  }

  private static @Nullable Binding bindPosition(RingTypeFactory types, List<RelDataType> operands) {
    int first = operands.isEmpty() ? 1 : CatalogType.lowerBound(operands.get(0));
    ElementBody position =
        (array, value, order) ->
            array == null
                ? null
                : IntStream.range(0, array.size())
                    .filter(i -> order.get().compare(array.get(i), value) == 0)
                    .mapToObj(i -> i + first)
                    .findFirst()
                    .orElse(null);
    return withElement(0, Domain.INT, position).bind(types, operands);
  }

  private static List<@Nullable Object> inserted(
      @Nullable List<?> array, @Nullable Object value, boolean first) {
    List<@Nullable Object> longer = new ArrayList<>(array == null ? List.of() : array);
    CollectionFunctions.checkSize(longer.size() + 1L);
    longer.add(first ? 0 : longer.size(), value);
    return Collections.unmodifiableList(longer);
  }

  private static void defineAny(LibraryBuilder library, String symbol, IntPredicate holds) {
    library.add(
        ANY + symbol,
        withElement(
            1,
            Domain.BOOLEAN,
            (array, value, order) ->
                any(array, value, element -> holds.test(order.get().compare(value, element)))));
  }

  /**
   * Takes an array and a value, and gives the elements and the value one type.
   *
   * @param place that of the array among the two operands
   * @param result null for an array of that type
   */
  private static Overload withElement(int place, @Nullable Domain result, ElementBody body) {
    return (types, operands) -> {
      if (operands.size() != 2 || Domain.of(operands.get(place)) != Domain.LIST) {
        return null;
      }
      RelDataType common =
          types.leastRestrictive(
              List.of(elementOf(types, operands.get(place)), operands.get(1 - place)));
      if (common == null) {
        return null;
      }
      RelDataType element = types.createTypeWithNullability(common, true);
      RelDataType array = types.createTypeWithNullability(types.createArrayType(element, -1), true);
      Supplier<Comparator<@Nullable Object>> order =
          Suppliers.memoize(() -> Orderings.nullsHigh(element));
      return new Binding(
          place == 0 ? List.of(array, element) : List.of(element, array),
          result == null ? array : types.typeFor(result, true),
          inputs ->
              (row, context) ->
                  body.apply(
                      (List<?>) inputs.get(place).evaluate(row, context),
                      inputs.get(1 - place).evaluate(row, context),
                      order));
    };
  }

  /** Takes two arrays, one of which may be written as text. A null element matches nothing. */
  private static Overload ofTwo(BiPredicate<Set<Object>, Set<Object>> test) {
    return (types, operands) -> {
      List<RelDataType> arrays =
          operands.stream().filter(type -> !CollectionFunctions.isText(type)).toList();
      RelDataType common = arrays.isEmpty() ? null : types.leastRestrictive(arrays);
      if (common == null || Domain.of(common) != Domain.LIST) {
        return null;
      }
      return CollectionFunctions.strict(
          types,
          List.of(common, common),
          types.typeFor(Domain.BOOLEAN, true),
          (values, context) -> test.test(keys(values[0]), keys(values[1])));
    };
  }

  private static Set<Object> keys(Object array) {
    return ((List<?>) array)
        .stream()
            .map(element -> element == null ? new Object() : requireNonNull(Equality.key(element)))
            .collect(Collectors.toSet());
  }

  private static RelDataType elementOf(RingTypeFactory types, RelDataType array) {
    return types.createTypeWithNullability(requireNonNull(array.getComponentType()), true);
  }

  private static boolean isArray(RelDataType type) {
    return Domain.of(type) == Domain.LIST || Domain.of(type) == Domain.NULL;
  }

  private static boolean isInteger(RelDataType type) {
    return Domain.of(type).isInteger() || Domain.of(type) == Domain.NULL;
  }
}
