package io.ringsql.adapter.execute;

import io.ringsql.storage.vector.RowBatch;
import org.jspecify.annotations.Nullable;

/** Hands out the rows of batches one by one. */
final class BatchRows implements Cursor {
  private final BatchCursor batches;
  private final int wanted;
  private RowBatch batch = RowBatch.EMPTY;
  private int position;

  BatchRows(BatchCursor batches, int wanted) {
    this.batches = batches;
    this.wanted = wanted;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    if (position == batch.size()) {
      forget();
      RowBatch next = batches.next(wanted);
      if (next == null) {
        return null;
      }
      batch = next;
    }
    return batch.row(position++);
  }

  private void forget() {
    batch = RowBatch.EMPTY;
    position = 0;
  }

  @Override
  public void close() {
    forget();
    batches.close();
  }
}
