package io.ringsql.adapter.plan.access;

import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Filter.Relation;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Combines filters with AND or OR, and simplifies the result. */
final class Filters {
  private Filters() {}

  static Filter and(List<Filter> operands) {
    return join(operands, true);
  }

  static Filter or(List<Filter> operands) {
    return join(operands, false);
  }

  /** Equalities and INs under OR become one IN, and inequalities under AND one NOT IN. */
  private static Filter join(List<Filter> operands, boolean conjunction) {
    if (operands.size() == 1) {
      return operands.get(0);
    }
    Filter decisive = conjunction ? Filter.NONE : Filter.ALL;
    Filter neutral = conjunction ? Filter.ALL : Filter.NONE;
    Relation listable = conjunction ? Relation.NOT_EQUAL : Relation.EQUAL;
    Map<TableColumn, List<Object>> lists = new LinkedHashMap<>();
    List<Filter> kept = new ArrayList<>();
    for (Filter operand : operands) {
      if (operand.equals(decisive)) {
        return decisive;
      } else if (operand instanceof Filter.Comparison each && each.relation() == listable) {
        lists.computeIfAbsent(each.column(), column -> new ArrayList<>()).add(each.constant());
      } else if (!conjunction && operand instanceof Filter.In in && !in.negated()) {
        lists.computeIfAbsent(in.column(), column -> new ArrayList<>()).addAll(in.constants());
      } else if (!operand.equals(neutral)) {
        kept.add(operand);
      }
    }
    lists.forEach((column, constants) -> kept.add(in(column, constants, conjunction)));
    if (kept.size() == 1) {
      return kept.get(0);
    }
    return conjunction ? new Filter.And(kept) : new Filter.Or(kept);
  }

  /** Returns the values that an equality or an IN names, or null for any other filter. */
  static @Nullable List<Object> listed(Filter filter) {
    if (filter instanceof Filter.Comparison test && test.relation() == Relation.EQUAL) {
      return List.of(test.constant());
    }
    return filter instanceof Filter.In in && !in.negated() ? in.constants() : null;
  }

  static Filter in(TableColumn column, List<Object> constants, boolean negated) {
    return switch (constants.size()) {
      case 0 -> negated ? new Filter.IsNull(column, true) : Filter.NONE;
      case 1 ->
          new Filter.Comparison(
              column, negated ? Relation.NOT_EQUAL : Relation.EQUAL, constants.get(0));
      default -> new Filter.In(column, constants, negated);
    };
  }
}
