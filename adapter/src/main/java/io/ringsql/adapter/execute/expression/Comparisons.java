package io.ringsql.adapter.execute.expression;

import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.storage.read.Filter.Relation;
import java.util.Comparator;
import java.util.List;

/** Compares values in the order of their type. */
final class Comparisons {
  private Comparisons() {}

  static Expression compare(Scalar.Compare compare, Expression left, Expression right) {
    Relation relation = compare.relation();
    Comparator<Object> order = compare.order();
    boolean nullSafe = compare.nullSafe();
    return (row, execution) -> {
      Object a = left.evaluate(row, execution);
      Object b = right.evaluate(row, execution);
      if (a != null && b != null) {
        return relation.holds(order.compare(a, b));
      }
      return nullSafe
          ? Boolean.valueOf(relation.holds(Boolean.compare(a == null, b == null)))
          : null;
    };
  }

  static Expression inRanges(Scalar.InRanges search, Expression input) {
    return (row, execution) -> {
      Object value = input.evaluate(row, execution);
      return value == null
          ? search.ifNull()
          : Boolean.valueOf(
              search.ranges().stream().anyMatch(range -> isWithin(value, range, search.order()))
                  != search.negated());
    };
  }

  private static boolean isWithin(
      Object value, List<Scalar.InRanges.Limit> range, Comparator<Object> order) {
    return range.stream()
        .allMatch(limit -> limit.relation().holds(order.compare(value, limit.value())));
  }
}
