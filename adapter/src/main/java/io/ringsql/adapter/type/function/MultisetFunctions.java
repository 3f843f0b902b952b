package io.ringsql.adapter.type.function;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.Orderings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.Predicate;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The operators on multisets. Their results are sorted, so that equal ones are equal lists. */
final class MultisetFunctions {
  private MultisetFunctions() {}

  static void define(LibraryBuilder library) {
    combine(library, "UNION", Integer::sum);
    combine(library, "INTERSECT", Math::min);
    combine(library, "EXCEPT", (left, right) -> Math.max(0, left - right));
    test(library, "SUBMULTISET_OF", 2, counts -> counts[0] <= counts[1]);
    test(library, "IS_A_SET", 1, counts -> counts[0] <= 1);
  }

  /** The operator says how often an element is in the result, from how often it is in each. */
  private static void combine(LibraryBuilder library, String name, IntBinaryOperator operator) {
    combineAs(library, "MULTISET_" + name + "_ALL", operator);
    combineAs(
        library,
        "MULTISET_" + name + "_DISTINCT",
        (left, right) -> Math.min(1, operator.applyAsInt(Math.min(1, left), Math.min(1, right))));
  }

  private static void combineAs(LibraryBuilder library, String name, IntBinaryOperator operator) {
    library.add(
        name,
        overload(
            2,
            null,
            tally -> {
              List<@Nullable Object> result = new ArrayList<>();
              tally.forEach(
                  (element, counts) ->
                      result.addAll(
                          Collections.nCopies(operator.applyAsInt(counts[0], counts[1]), element)));
              CollectionFunctions.checkSize(result.size());
              return Collections.unmodifiableList(result);
            }));
  }

  private static void test(
      LibraryBuilder library, String name, int arity, Predicate<int[]> ofEachElement) {
    library.add(
        name,
        overload(arity, Domain.BOOLEAN, tally -> tally.values().stream().allMatch(ofEachElement)));
  }

  /** With no {@code result}, the result has the operands' type. */
  private static Overload overload(
      int arity, @Nullable Domain result, Function<Map<@Nullable Object, int[]>, Object> ofTally) {
    return (types, operands) -> {
      RelDataType common = operands.size() == arity ? types.leastRestrictive(operands) : null;
      if (common == null || Domain.of(common) != Domain.LIST) {
        return null;
      }
      Comparator<@Nullable Object> order =
          Orderings.nullsHigh(requireNonNull(common.getComponentType()));
      return CollectionFunctions.strict(
          types,
          Collections.nCopies(arity, common),
          result == null ? types.combined(common) : types.typeFor(result, true),
          (values, execution) -> ofTally.apply(tally(values, order)));
    };
  }

  /** Counts how often each element is in each of the multisets. */
  private static Map<@Nullable Object, int[]> tally(
      Object[] multisets, Comparator<@Nullable Object> order) {
    Map<@Nullable Object, int[]> tally = new TreeMap<>(order);
    for (int i = 0; i < multisets.length; i++) {
      for (Object element : (List<?>) multisets[i]) {
        tally.computeIfAbsent(element, absent -> new int[multisets.length])[i]++;
      }
    }
    return tally;
  }
}
