package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.sort.BatchOrder;
import io.ringsql.adapter.execute.spill.BatchBuffer;
import io.ringsql.adapter.execute.spill.SpillFile.Part;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A window's sorted input, which is read no sooner than it is needed, and kept no longer. Rows are
 * numbered from zero. Each is marked with what it starts, in a column after those of the input.
 */
final class WindowRows implements AutoCloseable {
  static final long PEER = 0;
  static final long STARTS_PEERS = 1;
  static final long STARTS_PARTITION = 2;

  private final BatchCursor input;
  private final BatchOrder byPartition;
  private final BatchOrder withinPartition;
  private final BatchBuffer buffer;

  /** For each of these, a column after the marks counts its values so far in the partition. */
  private final List<Integer> countedColumns;

  private final long[] counts;
  private @Nullable RowBatch lastRow;
  private int width;
  private long firstKept;
  private int wanted = 1;

  /** {@code places} is at how many places rows are read in turn. */
  WindowRows(
      BatchCursor input,
      WindowSpec window,
      List<Integer> countedColumns,
      int places,
      Execution execution) {
    this.input = input;
    this.byPartition = new BatchOrder(window.partition());
    this.withinPartition = new BatchOrder(window.order());
    this.buffer = new BatchBuffer(execution, places);
    this.countedColumns = countedColumns;
    this.counts = new long[countedColumns.size()];
  }

  /** Sets how many rows the input is asked for. */
  void want(int rows) {
    wanted = rows;
  }

  boolean has(long row) {
    while (row >= buffer.rows()) {
      RowBatch batch = input.next(wanted);
      if (batch == null) {
        return false;
      }
      add(batch.compact());
    }
    return true;
  }

  /** Returns the number of the input's columns. */
  int width() {
    return width;
  }

  Part partWith(long row) {
    return buffer.partWith(row);
  }

  BatchCursor read(long from, long to) {
    return buffer.read(from, to);
  }

  long[] marks(Part part) {
    return ((LongVector) part.batch().column(width)).values();
  }

  @Nullable Object value(long row, int column) {
    return buffer.value(row, column);
  }

  /** Returns how many rows of the partition, up to and with this one, are not null in a column. */
  long valuesThrough(long row, int column) {
    Part part = partWith(row);
    LongVector counted =
        (LongVector) part.batch().column(width + 1 + countedColumns.indexOf(column));
    return counted.values()[(int) (row - part.first())];
  }

  long firstKept() {
    return firstKept;
  }

  void dropBefore(long row) {
    firstKept = Math.max(firstKept, row);
    buffer.dropBefore(firstKept);
  }

  @Override
  public void close() {
    buffer.close();
    input.close();
  }

  private void add(RowBatch batch) {
    width = batch.width();
    long[] marks = new long[batch.size()];
    marks[0] =
        lastRow == null
            ? STARTS_PARTITION
            : mark(
                byPartition.between(lastRow, batch), withinPartition.between(lastRow, batch), 0, 0);
    IntBinaryOperator partitions = byPartition.between(batch, batch);
    IntBinaryOperator peers = withinPartition.between(batch, batch);
    for (int i = 1; i < marks.length; i++) {
      marks[i] = mark(partitions, peers, i - 1, i);
    }
    ColumnVector[] added = new ColumnVector[1 + counts.length];
    added[0] = new LongVector(LongForm.BIGINT, marks, null);
    for (int counted = 0; counted < counts.length; counted++) {
      ColumnVector column = batch.column(countedColumns.get(counted));
      long[] running = new long[marks.length];
      for (int i = 0; i < running.length; i++) {
        running[i] =
            (marks[i] == STARTS_PARTITION ? 0 : counts[counted]) + (column.isNull(i) ? 0 : 1);
        counts[counted] = running[i];
      }
      added[1 + counted] = new LongVector(LongForm.BIGINT, running, null);
    }
    lastRow = batch.select(new int[] {batch.size() - 1});
    buffer.add(batch.beside(RowBatch.of(batch.size(), added)));
  }

  private static long mark(
      IntBinaryOperator partitions, IntBinaryOperator peers, int previous, int row) {
    if (partitions.applyAsInt(previous, row) != 0) {
      return STARTS_PARTITION;
    }
    return peers.applyAsInt(previous, row) != 0 ? STARTS_PEERS : PEER;
  }
}
