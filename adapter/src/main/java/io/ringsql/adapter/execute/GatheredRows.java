package io.ringsql.adapter.execute;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes batches of rows that come one by one, and takes no more of them than are wanted. */
final class GatheredRows implements BatchCursor {
  /** Small, since these rows are on the heap before anything counts them. */
  private static final int MAX_ROWS = 256;

  private static final int MAX_BYTES = 256 << 10;

  private final Cursor rows;
  private @Nullable RuntimeException failure;

  GatheredRows(Cursor rows) {
    this.rows = rows;
  }

  @Override
  public @Nullable RowBatch next(int wanted) {
    if (failure != null) {
      throw failure;
    }
    int most = Math.min(wanted, MAX_ROWS);
    List<@Nullable Object[]> gathered = new ArrayList<>(1);
    try {
      long bytes = 0;
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        gathered.add(row);
        if (gathered.size() >= most || (bytes += HeapSize.ofRow(row)) > MAX_BYTES) {
          break;
        }
      }
    } catch (RuntimeException e) {
      failure = e;
      if (gathered.isEmpty()) {
        throw e;
      }
    }
    return gathered.isEmpty() ? null : RowBatch.ofRows(gathered);
  }

  @Override
  public void close() {
    rows.close();
  }
}
