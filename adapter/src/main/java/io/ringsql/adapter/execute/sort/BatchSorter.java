package io.ringsql.adapter.execute.sort;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillFile;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.RowLimit;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of any number of rows. Whenever they outgrow their share of memory, they are sorted
 * and written to a file, as a <i>run</i>, and the runs are merged in the end. One thread at a time
 * uses it.
 */
public final class BatchSorter implements AutoCloseable {
  private static final int MAX_FAN_IN = 64;

  private final BatchOrder order;
  private final long limit;
  private final Execution execution;
  private final SpillSpace space;
  private final MemoryAccount memory;
  private final List<SpillFile> runs = new ArrayList<>();

  /** The held rows, by column, so that only one column is ever held twice. */
  private final List<List<ColumnVector>> held = new ArrayList<>();

  private int heldRows;

  /** The last row within the limit so far. A row that does not precede it is not wanted. */
  private @Nullable RowBatch cutOff;

  private BatchCursor output = BatchCursor.EMPTY;

  public BatchSorter(List<SortKey> keys, Execution execution) {
    this(keys, RowLimit.UNLIMITED, execution);
  }

  /** Gives only the first {@code limit} rows, above zero, and holds about twice that many. */
  public BatchSorter(List<SortKey> keys, long limit, Execution execution) {
    this.order = new BatchOrder(keys);
    this.limit = limit;
    this.execution = execution;
    this.space = SpillSpace.of(execution);
    this.memory = new MemoryAccount(execution.memory());
  }

  /** Returns the first rows of {@code input} in order. It reads them all now, and closes it. */
  public static BatchCursor sort(
      BatchCursor input, List<SortKey> keys, long limit, Execution execution) {
    BatchSorter sorter = new BatchSorter(keys, limit, execution);
    try {
      input.drain(execution, sorter::add);
      return sorter.sorted();
    } catch (RuntimeException | Error e) {
      sorter.close();
      throw e;
    }
  }

  public void add(RowBatch batch) {
    execution.cancellation().check();
    RowBatch rows = beforeCutOff(batch);
    if (rows.size() == 0) {
      return;
    }
    hold(rows);
    if (heldRows / 2 >= limit) {
      rows = sortHeld().whole().compact();
      cutOff = rows.slice(rows.size() - 1, rows.size()).compact();
      memory.releaseAll();
      hold(rows);
    }
    long bytes = HeapSize.ofBatch(rows) + (long) RadixSort.BYTES_PER_ROW * rows.size();
    if (space.mayHold(memory, bytes) && heldRows < Integer.MAX_VALUE / 2) {
      memory.reserve(bytes);
    } else {
      spill();
    }
  }

  /** Ends the input. When the cursor ends or is closed, so is this. */
  public BatchCursor sorted() {
    if (runs.isEmpty()) {
      output = sortHeld();
    } else {
      spill();
      reduceRuns();
      output = new RunMerge(runs, order, limit, execution);
    }
    return output.onEnd(this::close);
  }

  @Override
  public void close() {
    output.close();
    runs.forEach(SpillFile::close);
    runs.clear();
    held.clear();
    heldRows = 0;
    memory.close();
  }

  private RowBatch beforeCutOff(RowBatch batch) {
    if (cutOff == null || batch.size() == 0) {
      return batch;
    }
    IntBinaryOperator toCutOff = order.between(batch, cutOff);
    int[] kept = new int[batch.size()];
    int count = 0;
    for (int i = 0; i < kept.length; i++) {
      if (toCutOff.applyAsInt(i, 0) < 0) {
        kept[count++] = i;
      }
    }
    return count == kept.length ? batch : batch.select(Positions.first(kept, count));
  }

  private void hold(RowBatch rows) {
    for (int i = 0; i < rows.width(); i++) {
      if (i == held.size()) {
        held.add(new ArrayList<>());
      }
      held.get(i).add(rows.column(i));
    }
    heldRows += rows.size();
  }

  private SortedBatch sortHeld() {
    ColumnVector[] columns = new ColumnVector[held.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = ColumnVector.concat(held.set(i, List.of()));
    }
    RowBatch all = RowBatch.of(heldRows, columns);
    held.clear();
    heldRows = 0;
    return new SortedBatch(all, order, limit, execution.cancellation());
  }

  private void spill() {
    if (heldRows > 0) {
      writeRun(sortHeld(), runs.size());
    }
    memory.releaseAll();
  }

  private void writeRun(BatchCursor rows, int place) {
    SpillFile run = space.newFile(SpillSpace.Purpose.SORTING);
    runs.add(place, run);
    rows.drain(execution, run::add);
    run.flush();
  }

  /** Merges neighbouring runs, which keeps ties in order, until all can be read at once. */
  private void reduceRuns() {
    long batchBytes = runs.stream().mapToLong(SpillFile::largestBatchBytes).max().orElse(0);
    int fanIn = MAX_FAN_IN;
    while (fanIn > 2 && !space.mayHold(memory, 2L * fanIn * batchBytes)) {
      fanIn /= 2;
    }
    for (int first = 0; runs.size() > fanIn; first++) {
      first = runs.size() - first < 2 ? 0 : first;
      int count = Math.min(Math.min(fanIn, runs.size() - first), runs.size() - fanIn + 1);
      List<SpillFile> merged = runs.subList(first, first + count);
      BatchCursor rows = new RunMerge(merged, order, limit, execution);
      merged.clear();
      writeRun(rows, first);
    }
  }
}
