package io.ringsql.adapter.execute.sort;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillFile;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs, holding one batch of each. No unread row can precede the batch that ends
 * first, so each round takes the rows up to that end from all batches, and sorts them. Of rows that
 * tie, those of an earlier run come first. Closing it closes the runs' files.
 */
final class RunMerge implements BatchCursor {
  private final List<Run> runs = new ArrayList<>();
  private final BatchOrder order;
  private final MemoryAccount memory;
  private final Cancellation cancellation;
  private long remaining;
  private BatchCursor round = EMPTY;

  private final class Run {
    private final SpillFile file;
    private final BatchCursor batches;
    private RowBatch batch = RowBatch.EMPTY;
    private long bytes;
    private int taken;

    Run(SpillFile file) {
      this.file = file;
      this.batches = file.read();
    }

    /** Says whether there are more rows, and reads some if need be. */
    boolean refill() {
      if (taken == batch.size()) {
        batch = Objects.requireNonNullElse(batches.next(ALL), RowBatch.EMPTY);
        taken = 0;
        long size = HeapSize.ofBatch(batch);
        memory.reserve(size - bytes);
        bytes = size;
      }
      if (batch.size() == 0) {
        file.close();
      }
      return batch.size() > 0;
    }

    /** Compares this run's rows with the end of another's batch. */
    IntUnaryOperator toEndOf(Run other) {
      IntBinaryOperator rows = order.between(batch, other.batch);
      int last = other.batch.size() - 1;
      return position -> rows.applyAsInt(position, last);
    }
  }

  RunMerge(List<SpillFile> files, BatchOrder order, long limit, Execution execution) {
    files.forEach(file -> runs.add(new Run(file)));
    this.order = order;
    this.remaining = limit;
    this.memory = new MemoryAccount(execution.memory());
    this.cancellation = execution.cancellation();
  }

  @Override
  public @Nullable RowBatch next(int wanted) {
    RowBatch batch = round.next(wanted);
    if (batch != null) {
      return batch;
    }
    runs.removeIf(run -> !run.refill());
    if (runs.isEmpty() || remaining <= 0) {
      close();
      return null;
    }
    RowBatch rows = takeRound();
    round = new SortedBatch(rows, order, remaining, cancellation);
    remaining -= rows.size();
    return round.next(wanted);
  }

  private RowBatch takeRound() {
    int first = 0;
    for (int i = 1; i < runs.size(); i++) {
      Run run = runs.get(i);
      if (run.toEndOf(runs.get(first)).applyAsInt(run.batch.size() - 1) < 0) {
        first = i;
      }
    }
    List<RowBatch> parts = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      IntUnaryOperator toEnd = run.toEndOf(runs.get(first));
      // A later run's ties must wait for those in the first run's next batch.
      int highestTaken = i <= first ? 0 : -1;
      int low = run.taken;
      for (int high = run.batch.size(); low < high; ) {
        int middle = (low + high) >>> 1;
        if (toEnd.applyAsInt(middle) <= highestTaken) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      if (low > run.taken) {
        parts.add(run.batch.slice(run.taken, low));
        run.taken = low;
      }
    }
    return RowBatch.concat(parts);
  }

  @Override
  public void close() {
    runs.forEach(run -> run.file.close());
    runs.clear();
    round = EMPTY;
    memory.close();
  }
}
