package io.ringsql.storage.local.segment;

import io.ringsql.storage.local.segment.ColumnSummary.Bounds;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.KeyFilter;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.DictionaryVector;
import io.ringsql.storage.vector.EncodedColumn;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.Positions;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The conditions on a single column. */
final class LeafFilter {
  private LeafFilter() {}

  /** Comparisons that all hold between two values. */
  record Range(TableColumn column, List<Filter.Comparison> comparisons) implements ColumnFilter {
    @Override
    public boolean excludes(ColumnarRows rows) {
      Bounds bounds = boundsOf(rows, column);
      return !rows.summary(column).hasValues()
          || (bounds != null && (isBeyond(bounds.greatest(), -1) || isBeyond(bounds.least(), 1)));
    }

    @Override
    public int[] narrow(ColumnarRows rows, int[] positions) {
      Bounds bounds = boundsOf(rows, column);
      if (bounds != null
          && !rows.summary(column).hasNulls()
          && holds(bounds.least())
          && holds(bounds.greatest())) {
        return positions;
      }
      EncodedColumn encoded = rows.column(column);
      if (bounds == null || !(encoded instanceof EncodedColumn.Longs longs)) {
        return testValues(encoded, positions, this::holds);
      }
      LongForm form = longs.form();
      long low = firstRank(form, bounds, value -> !isBeyond(value, -1));
      long high =
          isBeyond(bounds.greatest(), 1)
              ? firstRank(form, bounds, value -> isBeyond(value, 1)) - 1
              : Long.MAX_VALUE;
      return form.isFloating()
          ? testRanks(longs, positions, rank -> low <= rank && rank <= high)
          : longs.between(low, high, positions);
    }

    private boolean holds(Object value) {
      return !isBeyond(value, -1) && !isBeyond(value, 1);
    }

    /** Says whether a value is too low, for a side of -1, or too high, for 1. */
    private boolean isBeyond(Object value, int side) {
      for (Filter.Comparison comparison : comparisons) {
        Filter.Relation relation = comparison.relation();
        int order = Integer.signum(column.type().compare(value, comparison.constant()));
        if (order != -side && !relation.holds(side) && !relation.holds(order)) {
          return true;
        }
      }
      return false;
    }
  }

  /** IN, or NOT IN. */
  record Among(Filter.In in) implements ColumnFilter {
    @Override
    public boolean excludes(ColumnarRows rows) {
      Bounds bounds = boundsOf(rows, in.column());
      return !rows.summary(in.column()).hasValues()
          || (bounds != null && !in.negated() && constantsWithin(bounds).isEmpty());
    }

    @Override
    public int[] narrow(ColumnarRows rows, int[] positions) {
      Bounds bounds = boundsOf(rows, in.column());
      EncodedColumn encoded = rows.column(in.column());
      if (bounds == null || !(encoded instanceof EncodedColumn.Longs longs)) {
        return testValues(encoded, positions, value -> in.matches(column -> value));
      }
      long[] ranks =
          constantsWithin(bounds).stream()
              .flatMapToLong(constant -> rankOf(constant, longs.form(), bounds))
              .toArray();
      return testRanks(
          longs, positions, rank -> Arrays.binarySearch(ranks, rank) >= 0 != in.negated());
    }

    private List<Object> constantsWithin(Bounds bounds) {
      Comparator<Object> order = in.column().type()::compare;
      int from = Collections.binarySearch(in.constants(), bounds.least(), order);
      int to = Collections.binarySearch(in.constants(), bounds.greatest(), order);
      return in.constants().subList(from >= 0 ? from : -from - 1, to >= 0 ? to + 1 : -to - 1);
    }

    /** Returns no rank if no value of the form equals the constant. */
    private LongStream rankOf(Object constant, LongForm form, Bounds bounds) {
      if (form.equals(LongForm.of(constant))) {
        return LongStream.of(VectorOrder.rank(form, form.pack(constant)));
      }
      DataType type = in.column().type();
      long rank = firstRank(form, bounds, value -> type.compare(value, constant) >= 0);
      return type.compare(VectorOrder.valueOfRank(form, rank), constant) == 0
          ? LongStream.of(rank)
          : LongStream.empty();
    }
  }

  /** IS NULL, or IS NOT NULL. */
  record Nulls(Filter.IsNull test) implements ColumnFilter {
    @Override
    public boolean excludes(ColumnarRows rows) {
      ColumnSummary summary = rows.summary(test.column());
      return !(test.negated() ? summary.hasValues() : summary.hasNulls());
    }

    @Override
    public int[] narrow(ColumnarRows rows, int[] positions) {
      ColumnSummary summary = rows.summary(test.column());
      if (!summary.hasValues() || !summary.hasNulls()) {
        return positions;
      }
      ColumnVector values = rows.column(test.column()).decode(positions);
      int[] kept = new int[positions.length];
      int count = 0;
      for (int i = 0; i < positions.length; i++) {
        kept[count] = positions[i];
        count += values.isNull(i) != test.negated() ? 1 : 0;
      }
      return Positions.first(kept, count);
    }
  }

  /** A join's keys, which are only a hint, and so ignored if their column is not held. */
  record Keys(KeyFilter keys) implements ColumnFilter {
    @Override
    public boolean excludes(ColumnarRows rows) {
      Bounds bounds = rows.holds(keys.column()) ? boundsOf(rows, keys.column()) : null;
      LongForm form = bounds == null ? null : LongForm.of(bounds.least());
      return bounds != null
          && form != null
          && !form.isFloating()
          && !form.isDecimal()
          && form.equals(LongForm.of(bounds.greatest()))
          && !keys.values().overlaps(form.pack(bounds.least()), form.pack(bounds.greatest()));
    }

    @Override
    public int[] narrow(ColumnarRows rows, int[] positions) {
      if (!rows.holds(keys.column())) {
        return positions;
      }
      ColumnVector values = rows.column(keys.column()).decode(positions);
      return Positions.select(positions, keys.values().passing(values));
    }
  }

  private static @Nullable Bounds boundsOf(ColumnarRows rows, TableColumn column) {
    return rows.summary(column).bounds(column.type());
  }

  /**
   * Returns the least rank within some bounds whose value passes a test, which the greatest does,
   * and all between. A search needs no rule for each type to round a constant by.
   */
  private static long firstRank(LongForm form, Bounds bounds, Predicate<Object> test) {
    long low = VectorOrder.rank(form, form.pack(bounds.least()));
    long high = VectorOrder.rank(form, form.pack(bounds.greatest()));
    while (low < high) {
      long middle = low + ((high - low) >>> 1);
      if (test.test(VectorOrder.valueOfRank(form, middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static int[] testRanks(EncodedColumn.Longs column, int[] positions, LongPredicate test) {
    LongVector vector = (LongVector) column.decode(positions);
    long[] values = vector.values();
    int[] kept = new int[positions.length];
    int count = 0;
    for (int i = 0; i < positions.length; i++) {
      kept[count] = positions[i];
      count += test.test(VectorOrder.rank(vector.form(), values[i])) && !vector.isNull(i) ? 1 : 0;
    }
    return Positions.first(kept, count);
  }

  /** Tests each entry of a dictionary once. */
  private static int[] testValues(EncodedColumn column, int[] positions, Predicate<Object> test) {
    ColumnVector vector = column.decode(positions);
    int[] ids = vector instanceof DictionaryVector coded ? coded.ids() : null;
    ColumnVector values = vector instanceof DictionaryVector coded ? coded.dictionary() : vector;
    byte[] passes = new byte[values.size()];
    for (int i = 0; i < passes.length; i++) {
      Object value = values.get(i);
      passes[i] = (byte) (value != null && test.test(value) ? 1 : 0);
    }
    int[] kept = new int[positions.length];
    int count = 0;
    for (int i = 0; i < positions.length; i++) {
      kept[count] = positions[i];
      count += passes[ids == null ? i : ids[i]];
    }
    return Positions.first(kept, count);
  }
}
