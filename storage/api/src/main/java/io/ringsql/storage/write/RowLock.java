package io.ringsql.storage.write;

import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One request to {@link RowLocks}. It must be closed whether or not it was granted. Any thread may
 * close it.
 */
public final class RowLock implements AutoCloseable {
  private final Table table;
  private final LockScope scope;
  private final CompletableFuture<Void> granted = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();

  RowLock(Table table, LockScope scope) {
    this.table = table;
    this.scope = scope;
  }

  /** Completes once the rows are this lock's. */
  public CompletableFuture<Void> granted() {
    return granted;
  }

  @Override
  public void close() {
    released.complete(null);
  }

  CompletableFuture<Void> released() {
    return released;
  }

  /** Grants this lock once those of {@code earlier} that may have a row of its own are released. */
  void grantAfter(List<RowLock> earlier) {
    List<CompletableFuture<?>> waits = new ArrayList<>();
    for (RowLock other : earlier) {
      if (table.id() == other.table.id() && scope.overlaps(other.scope, table)) {
        waits.add(other.released);
      }
    }
    var unused =
        CompletableFuture.allOf(waits.toArray(new CompletableFuture<?>[0]))
            .thenRun(() -> granted.complete(null));
  }
}
