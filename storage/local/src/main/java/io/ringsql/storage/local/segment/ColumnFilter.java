package io.ringsql.storage.local.segment;

import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.format.PackedCells;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.vector.Positions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A condition that is tested a column at a time. It narrows arrays of positions, in order. */
interface ColumnFilter {
  /** Says, from the summaries alone, that none of the rows can pass. */
  boolean excludes(ColumnarRows rows);

  /** Returns those of some positions that pass. There is one, and the rows are not excluded. */
  int[] narrow(ColumnarRows rows, int[] positions);

  default int[] apply(ColumnarRows rows, int[] positions) {
    return positions.length == 0 || excludes(rows) ? new int[0] : narrow(rows, positions);
  }

  /** Returns a request's filter, followed by its key filters. */
  static ColumnFilter of(ReadRequest request) {
    List<ColumnFilter> all = new ArrayList<>(List.of(of(request.filter())));
    request.keyFilters().forEach(keys -> all.add(new LeafFilter.Keys(keys)));
    return new AllOf(all);
  }

  /** Returns the filter of the rows that lie in some slices of their partitions. */
  static ColumnFilter of(Table table, List<Slice> slices) {
    List<Filter> any = new ArrayList<>();
    for (Slice slice : slices) {
      any.add(
          new Filter.And(
              List.of(beyond(table, slice.start(), true), beyond(table, slice.end(), false))));
    }
    return of(new Filter.Or(any));
  }

  private static ColumnFilter of(Filter filter) {
    if (filter instanceof Filter.Or or) {
      List<ColumnFilter> operands = or.operands().stream().map(ColumnFilter::of).toList();
      return operands.size() == 1 ? operands.get(0) : new AnyOf(operands);
    }
    Map<TableColumn, List<Filter.Comparison>> ranges = new LinkedHashMap<>();
    List<ColumnFilter> all = new ArrayList<>();
    addConjuncts(filter, ranges, all);
    // Ranges are the quickest to test, and those of packed longs most of all.
    ranges.forEach(
        (column, bounds) ->
            all.add(
                PackedCells.packs(column.type()) ? countRanges(all) : all.size(),
                new LeafFilter.Range(column, bounds)));
    return all.size() == 1 ? all.get(0) : new AllOf(all);
  }

  private static int countRanges(List<ColumnFilter> filters) {
    return (int) filters.stream().takeWhile(LeafFilter.Range.class::isInstance).count();
  }

  private static void addConjuncts(
      Filter filter, Map<TableColumn, List<Filter.Comparison>> ranges, List<ColumnFilter> others) {
    if (filter instanceof Filter.And and) {
      and.operands().forEach(operand -> addConjuncts(operand, ranges, others));
    } else if (filter instanceof Filter.Comparison comparison) {
      if (comparison.relation() == Filter.Relation.NOT_EQUAL) {
        others.add(
            new LeafFilter.Among(
                new Filter.In(comparison.column(), List.of(comparison.constant()), true)));
      } else {
        ranges.computeIfAbsent(comparison.column(), column -> new ArrayList<>()).add(comparison);
      }
    } else if (filter instanceof Filter.In in) {
      others.add(new LeafFilter.Among(in));
    } else if (filter instanceof Filter.IsNull isNull) {
      others.add(new LeafFilter.Nulls(isNull));
    } else if (filter instanceof Filter.Or) {
      others.add(of(filter));
    } else {
      throw new IllegalArgumentException("No segment holds the column of " + filter);
    }
  }

  /** Returns the filter of the rows that are stored after a bound, or else before it. */
  private static Filter beyond(Table table, Bound bound, boolean later) {
    Filter rest = bound.after() == later ? Filter.NONE : Filter.ALL;
    for (int i = bound.prefix().size() - 1; i >= 0; i--) {
      TableColumn column = table.clustering().get(i);
      Object value = bound.prefix().get(i);
      Filter.Relation past =
          later == column.descending() ? Filter.Relation.LESS : Filter.Relation.GREATER;
      Filter same = new Filter.Comparison(column, Filter.Relation.EQUAL, value);
      rest =
          new Filter.Or(
              List.of(
                  new Filter.Comparison(column, past, value), new Filter.And(List.of(same, rest))));
    }
    return rest;
  }

  record AllOf(List<ColumnFilter> operands) implements ColumnFilter {
    @Override
    public boolean excludes(ColumnarRows rows) {
      return operands.stream().anyMatch(operand -> operand.excludes(rows));
    }

    @Override
    public int[] narrow(ColumnarRows rows, int[] positions) {
      int[] left = positions;
      for (int i = 0; i < operands.size() && left.length > 0; i++) {
        left = operands.get(i).narrow(rows, left);
      }
      return left;
    }
  }

  record AnyOf(List<ColumnFilter> operands) implements ColumnFilter {
    @Override
    public boolean excludes(ColumnarRows rows) {
      return operands.stream().allMatch(operand -> operand.excludes(rows));
    }

    @Override
    public int[] narrow(ColumnarRows rows, int[] positions) {
      int first = positions[0];
      byte[] passes = new byte[positions[positions.length - 1] - first + 1];
      for (ColumnFilter operand : operands) {
        int[] passing = operand.apply(rows, positions);
        if (passing.length == positions.length) {
          return positions;
        }
        for (int position : passing) {
          passes[position - first] = 1;
        }
      }
      int[] kept = new int[positions.length];
      int count = 0;
      for (int position : positions) {
        kept[count] = position;
        count += passes[position - first];
      }
      return Positions.first(kept, count);
    }
  }
}
