package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.sort.BatchSorter;
import io.ringsql.adapter.execute.sort.SortingSink;
import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a function that keeps its values or needs them in order, such as ARRAY_AGG or MEDIAN. The
 * rows are sorted by group and by that order, on disk if need be. So only one group's result is in
 * memory at a time, and a percentile or a mode holds none of its values.
 */
final class SortingAggregator implements GroupAggregator {
  private final AggregateSpec call;
  private final Aggregation function;
  private final Percentile.@Nullable Definition percentile;
  private final Execution execution;
  private final BatchSorter sorter;

  /** The column by which a percentile or a mode goes, or -1 for another function. */
  private final int valueColumn;

  // For a percentile, each group's number of values, and the fraction that its last row gave.
  private long[] counts = {};
  private @Nullable Number[] fractions = {};

  private BatchCursor sorted = BatchCursor.EMPTY;
  private long rowCount;
  private int groupCount;
  private RowBatch rows = RowBatch.EMPTY;
  private int[] groups = {};
  private int position;

  /** {@code byRow} is the compiled call, which sorts for itself under WITHIN DISTINCT. */
  SortingAggregator(AggregateSpec call, Aggregation byRow, Execution execution) {
    boolean sortsHere = call.distinctKeys() == null;
    List<SortKey> order = sortsHere ? orderOf(call) : List.of();
    this.call = call;
    this.function = sortsHere ? new AggregationCompiler(call).ofSortedRows() : byRow;
    this.percentile = sortsHere ? Percentile.Definition.of(call) : null;
    this.valueColumn =
        percentile != null || (sortsHere && call.function() == AggregateFunction.MODE)
            ? order.get(0).column()
            : -1;
    this.execution = execution;
    List<SortKey> keys = new ArrayList<>(List.of(SortingSink.byNumber(0)));
    order.forEach(
        key ->
            keys.add(
                new SortKey(key.column() + 1, key.order(), key.descending(), key.nullsFirst())));
    this.sorter = new BatchSorter(keys, execution);
  }

  /** Returns the order in which a call needs its rows. */
  static List<SortKey> orderOf(AggregateSpec call) {
    return call.function() == AggregateFunction.MODE || call.function() == AggregateFunction.MEDIAN
        ? List.of(
            new SortKey(
                call.arguments().get(0), Objects.requireNonNull(call.ranking()), false, false))
        : call.order();
  }

  @Override
  public int bytesForGroup() {
    return percentile == null ? 0 : Long.BYTES + Integer.BYTES;
  }

  @Override
  public void grow(int groups) {
    groupCount = groups;
    if (percentile != null) {
      counts = Arrays.copyOf(counts, groups);
      fractions = Arrays.copyOf(fractions, groups);
    }
  }

  @Override
  public void add(int[] groups, RowBatch rows) {
    RowBatch numbered = NumberedRows.of(groups, call.narrow(rows));
    if (valueColumn < 0) {
      rowCount += rows.size();
      sorter.add(numbered);
      return;
    }
    ColumnVector values = rows.column(valueColumn);
    if (percentile != null) {
      for (int i = 0; i < groups.length; i++) {
        int row = i;
        counts[groups[i]] += values.isNull(i) ? 0 : 1;
        fractions[groups[i]] = percentile.fraction(column -> rows.column(column).get(row));
      }
    }
    sorter.add(numbered.select(Positions.where(groups.length, i -> !values.isNull(i))));
  }

  @Override
  public void finish() {
    sorted = sorter.sorted();
  }

  /** A result may be as large as its group. */
  @Override
  public int groupsAtOnce() {
    return (int)
        Math.max(1, (long) BatchCursor.BATCH_ROWS * groupCount / (1 + groupCount + rowCount));
  }

  @Override
  public ColumnVector results(int from, int to) {
    VectorBuilder results = new VectorBuilder(to - from);
    for (int group = from; group < to; group++) {
      if (percentile != null) {
        results.add(percentile(percentile, group));
      } else {
        results.add(valueColumn < 0 ? accumulate(group) : mode(group));
      }
    }
    return results.build();
  }

  private @Nullable Object accumulate(int group) {
    try (MemoryAccount memory = new MemoryAccount(execution.memory())) {
      Accumulator accumulator = function.start(memory, execution);
      while (hasRowOf(group)) {
        accumulator.add(rows.row(position++));
      }
      return accumulator.result();
    }
  }

  private @Nullable Object percentile(Percentile.Definition definition, int group) {
    long[] passed = {0};
    Object result =
        definition.result(
            fractions[group],
            counts[group],
            index -> {
              for (; hasRowOf(group) && passed[0] < index; passed[0]++) {
                position++;
              }
              return value();
            });
    while (hasRowOf(group)) {
      position++;
    }
    return result;
  }

  /** The smallest value wins a tie. */
  private @Nullable Object mode(int group) {
    Comparator<Object> order = Objects.requireNonNull(call.ranking());
    Object mode = null;
    Object previous = null;
    for (long count = 0, most = 0; hasRowOf(group); position++) {
      Object value = value();
      count = previous != null && order.compare(previous, value) == 0 ? count + 1 : 1;
      if (count > most) {
        mode = value;
        most = count;
      }
      previous = value;
    }
    return mode;
  }

  private Object value() {
    return Objects.requireNonNull(rows.column(valueColumn).get(position));
  }

  private boolean hasRowOf(int group) {
    if (position == groups.length) {
      RowBatch next = sorted.next(BatchCursor.ALL);
      if (next == null) {
        return false;
      }
      rows = NumberedRows.rows(next);
      groups = NumberedRows.groups(next);
      position = 0;
    }
    return groups[position] == group;
  }

  @Override
  public void close() {
    sorted.close();
    sorter.close();
  }
}
