package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.analyze.algebra.PartitionLimit;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.ReadRequest;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads under a {@link PartitionLimit.Sufficient}: the first rows of each partition, and then the
 * last if those are wanted too. If the store finds a {@linkplain ReadRequest#nullsHigh NULL out of
 * place}, it starts again without the limit.
 */
final class SufficientRead implements Cursor {
  private final ReadRequest first;
  private final PartitionLimit.Sufficient limit;
  private final Function<ReadRequest, Cursor> reader;
  private final Execution execution;
  private Cursor rows = Cursor.of(List.of());
  private boolean started;
  private boolean readingFirst = true;

  SufficientRead(
      ReadRequest first,
      PartitionLimit.Sufficient limit,
      Function<ReadRequest, Cursor> reader,
      Execution execution) {
    this.first = first;
    this.limit = limit;
    this.reader = reader;
    this.execution = execution;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    if (readingFirst) {
      try {
        if (!started) {
          started = true;
          rows =
              limit.mayRepeat() || first.nullsHigh().isEmpty() ? reader.apply(first) : heldBack();
        }
        @Nullable Object[] row = rows.next();
        if (row != null || !limit.bothEnds()) {
          return row;
        }
        goOnWith(first.withReversed(!first.reversed()));
      } catch (RingSqlException e) {
        if (first.nullsHigh().isEmpty() || e.state() != SqlState.UNSUPPORTED) {
          throw e;
        }
        goOnWith(first.withLimits(ReadRequest.UNLIMITED, first.limit()));
      }
    }
    return rows.next();
  }

  /** Gives no row until all are read, so that starting again repeats none. */
  private Cursor heldBack() {
    MemoryAccount memory = new MemoryAccount(execution.memory());
    try {
      return Cursor.of(
          RowBuffer.readAll(same -> BatchCursor.of(reader.apply(first)), execution, memory));
    } finally {
      // The window above takes all the rows at once, and counts them itself.
      memory.releaseAll();
    }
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
