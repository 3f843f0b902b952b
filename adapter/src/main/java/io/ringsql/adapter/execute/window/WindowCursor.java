package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.spill.SpillFile.Part;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes the functions of one window row by row, and drops the rows that none needs any more. */
final class WindowCursor implements BatchCursor {
  /** A batch ends early once its results take this much, as growing lists soon do. */
  private static final long MAX_RESULT_BYTES = 512 << 10;

  private final WindowGroup window;
  private final WindowRows rows;
  private final Execution execution;
  private final List<WindowFunction.Results> results = new ArrayList<>();
  private Partition partition;
  private long next;
  private int lastSize;
  private boolean closed;

  /** One function's values. Rows that get the same object share it. */
  private static final class Values {
    private final VectorBuilder distinct;
    private final int[] places;
    private @Nullable Object last;

    Values(int size) {
      this.distinct = new VectorBuilder(size);
      this.places = new int[size];
    }

    /** Returns the memory that the value adds. */
    long set(int row, @Nullable Object value) {
      boolean isNew = row == 0 || value != last;
      if (isNew) {
        distinct.add(value);
        last = value;
      }
      places[row] = distinct.size() - 1;
      return isNew ? HeapSize.of(value) : 0;
    }

    ColumnVector first(int count) {
      ColumnVector values = distinct.build();
      return values.size() == count ? values : values.select(Positions.first(places, count));
    }
  }

  WindowCursor(WindowGroup window, WindowRows rows, Execution execution) {
    this.window = window;
    this.rows = rows;
    this.execution = execution;
    this.partition = new Partition(rows, 0);
  }

  @Override
  public @Nullable RowBatch next(int wanted) {
    // A caller that wants few rows at a time but keeps asking gets ever more.
    int most = Math.min(BATCH_ROWS, Math.max(wanted, 2 * lastSize));
    rows.want(Math.max(wanted, most));
    if (closed || !rows.has(next)) {
      close();
      return null;
    }
    Part part = rows.partWith(next);
    int from = (int) (next - part.first());
    ColumnVector[] values =
        compute(rows.marks(part), from, Math.min(most, part.batch().size() - from));
    lastSize = values[0].size();
    long firstNeeded = partition.position();
    for (WindowFunction.Results each : results) {
      firstNeeded = Math.min(firstNeeded, each.firstNeeded());
    }
    rows.dropBefore(partition.start() + firstNeeded);

    int[] columns = Positions.range(0, rows.width());
    for (int i = 0; i < values.length; i++) {
      columns[window.resultColumns().get(i)] = part.batch().width() + i;
    }
    return part.batch()
        .slice(from, from + lastSize)
        .beside(RowBatch.of(lastSize, values))
        .project(columns);
  }

  private ColumnVector[] compute(long[] marks, int from, int most) {
    Values[] values = new Values[window.functions().size()];
    Arrays.setAll(values, unused -> new Values(most));
    int count = 0;
    for (long bytes = 0; count < most && bytes < MAX_RESULT_BYTES; count++, next++) {
      execution.cancellation().check();
      if (marks[from + count] == WindowRows.STARTS_PARTITION) {
        startPartition();
      } else {
        partition.advance(marks[from + count] == WindowRows.STARTS_PEERS);
      }
      for (int i = 0; i < values.length; i++) {
        bytes += values[i].set(count, results.get(i).current());
      }
    }
    ColumnVector[] columns = new ColumnVector[values.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = values[i].first(count);
    }
    return columns;
  }

  private void startPartition() {
    closeResults();
    partition = new Partition(rows, next);
    for (WindowFunction function : window.functions()) {
      results.add(function.over(partition, execution));
    }
  }

  private void closeResults() {
    results.forEach(WindowFunction.Results::close);
    results.clear();
  }

  @Override
  public void close() {
    closed = true;
    closeResults();
    rows.close();
  }
}
