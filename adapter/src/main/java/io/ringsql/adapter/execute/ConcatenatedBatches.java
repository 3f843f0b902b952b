package io.ringsql.adapter.execute;

import io.ringsql.storage.vector.RowBatch;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The batches of several cursors, of which one is open at a time. */
final class ConcatenatedBatches implements BatchCursor {
  private final IntFunction<@Nullable BatchCursor> parts;
  private BatchCursor current;
  private boolean ended;

  /** {@code parts} opens the next cursor, given how many rows are wanted, or gives null. */
  ConcatenatedBatches(BatchCursor first, IntFunction<@Nullable BatchCursor> parts) {
    this.current = first;
    this.parts = parts;
  }

  @Override
  public @Nullable RowBatch next(int wanted) {
    while (!ended) {
      RowBatch batch = current.next(wanted);
      if (batch != null) {
        return batch;
      }
      current.close();
      current = EMPTY;
      BatchCursor part = parts.apply(wanted);
      if (part == null) {
        ended = true;
      } else {
        current = part;
      }
    }
    return null;
  }

  @Override
  public void close() {
    ended = true;
    current.close();
  }
}
