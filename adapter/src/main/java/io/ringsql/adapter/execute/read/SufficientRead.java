package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.analyze.algebra.PartitionLimit;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.spill.BatchBuffer;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.vector.RowBatch;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads under a {@link PartitionLimit.Sufficient}: the first rows of each partition, and then the
 * last if those are wanted too. If the store finds a {@linkplain ReadRequest#nullsHigh NULL out of
 * place}, it starts again without the limit.
 */
final class SufficientRead implements BatchCursor {
  private final ReadRequest first;
  private final PartitionLimit.Sufficient limit;
  private final Function<ReadRequest, BatchCursor> reader;
  private final Execution execution;
  private BatchCursor rows = EMPTY;
  private boolean started;
  private boolean readingFirst = true;

  SufficientRead(
      ReadRequest first,
      PartitionLimit.Sufficient limit,
      Function<ReadRequest, BatchCursor> reader,
      Execution execution) {
    this.first = first;
    this.limit = limit;
    this.reader = reader;
    this.execution = execution;
  }

  @Override
  public @Nullable RowBatch next(int wanted) {
    if (readingFirst) {
      try {
        if (!started) {
          started = true;
          rows =
              limit.mayRepeat() || first.nullsHigh().isEmpty() ? reader.apply(first) : heldBack();
        }
        RowBatch batch = rows.next(wanted);
        if (batch != null || !limit.bothEnds()) {
          return batch;
        }
        goOnWith(first.withReversed(!first.reversed()));
      } catch (RingSqlException e) {
        if (first.nullsHigh().isEmpty() || e.state() != SqlState.UNSUPPORTED) {
          throw e;
        }
        goOnWith(first.withLimits(ReadRequest.UNLIMITED, first.limit()));
      }
    }
    return rows.next(wanted);
  }

  /** Gives no row until all are read, so that starting again repeats none. */
  private BatchCursor heldBack() {
    BatchBuffer held = new BatchBuffer(execution);
    rows = EMPTY.onEnd(held::close);
    reader.apply(first).drain(execution, held::add);
    return held.read().onEnd(held::close);
  }

  private void goOnWith(ReadRequest request) {
    close();
    rows = reader.apply(request.withNullsHigh(List.of()));
  }

  @Override
  public void close() {
    readingFirst = false;
    rows.close();
  }
}
