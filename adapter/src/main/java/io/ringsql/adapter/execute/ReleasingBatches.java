package io.ringsql.adapter.execute;

import io.ringsql.storage.vector.RowBatch;
import org.jspecify.annotations.Nullable;

/** Lets go of a cursor, and of what it holds, as soon as its batches end. */
final class ReleasingBatches implements BatchCursor {
  private BatchCursor batches;
  private @Nullable Runnable release;

  ReleasingBatches(BatchCursor batches, Runnable release) {
    this.batches = batches;
    this.release = release;
  }

  @Override
  public @Nullable RowBatch next(int wanted) {
    RowBatch batch = batches.next(wanted);
    if (batch == null) {
      close();
    }
    return batch;
  }

  @Override
  public void close() {
    Runnable once = release;
    release = null;
    try {
      batches.close();
    } finally {
      batches = EMPTY;
      if (once != null) {
        once.run();
      }
    }
  }
}
