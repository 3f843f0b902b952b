package io.ringsql.adapter.plan.access;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Picks an index for a read whose partitions are not listed. */
final class IndexChoice {
  private IndexChoice() {}

  /** Returns the index read with the fewest values that one of these conjuncts allows, if any. */
  static @Nullable Source among(List<Index> indexes, List<Filter> conjuncts) {
    Source.Indexed best = null;
    for (Index index : indexes) {
      List<Object> values = listed(new Filter.And(conjuncts), index.column());
      if (values != null && (best == null || values.size() < best.values().size())) {
        best = new Source.Indexed(index, values);
      }
    }
    if (best != null) {
      Limit.LISTED_KEYS.check(best.values().size());
    }
    return best;
  }

  /** Returns the columns on which an index would serve these conjuncts, the best first. */
  static List<TableColumn> candidates(List<Filter> conjuncts) {
    Filter all = new Filter.And(conjuncts);
    Map<TableColumn, Integer> counts = new LinkedHashMap<>();
    for (TableColumn column : all.columns().distinct().toList()) {
      List<Object> values = listed(all, column.name());
      if (values != null && values.size() <= Limit.LISTED_KEYS.maximum()) {
        counts.put(column, values.size());
      }
    }
    return counts.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * Returns distinct values outside which the filter matches nothing, or null if there are none.
   */
  private static @Nullable List<Object> listed(Filter filter, String column) {
    if (filter instanceof Filter.And and) {
      return and.operands().stream()
          .map(operand -> listed(operand, column))
          .filter(Objects::nonNull)
          .min(Comparator.comparingInt(List::size))
          .orElse(null);
    }
    if (filter instanceof Filter.Or or) {
      List<Object> all = new ArrayList<>();
      for (Filter operand : or.operands()) {
        List<Object> some = listed(operand, column);
        if (some == null) {
          return null;
        }
        all.addAll(some);
      }
      return or.columns()
          .filter(each -> each.name().equals(column))
          .findAny()
          .map(each -> new Filter.In(each, all, false).constants())
          .orElse(null);
    }
    if (!((Filter.Leaf) filter).column().name().equals(column)) {
      return null;
    } else if (filter instanceof Filter.Comparison test
        && test.relation() == Filter.Relation.EQUAL) {
      return List.of(test.constant());
    }
    return filter instanceof Filter.In in && !in.negated() ? in.constants() : null;
  }
}
