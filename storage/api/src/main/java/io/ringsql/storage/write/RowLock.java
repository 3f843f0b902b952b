package io.ringsql.storage.write;

import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.schema.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request to {@link RowLocks}. It must be closed, granted or not, and any thread may. */
public final class RowLock implements AutoCloseable {
  private final Table table;
  private final @Nullable Map<PartitionKey, List<Slice>> rows;
  private final CompletableFuture<Void> granted = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();

  RowLock(Table table, @Nullable Map<PartitionKey, List<Slice>> rows) {
    this.table = table;
    this.rows = rows;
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

  /** Grants this lock once those of {@code earlier} that have a row of its own are released. */
  void grantAfter(List<RowLock> earlier) {
    CompletableFuture<?>[] waits =
        earlier.stream()
            .filter(this::overlaps)
            .map(RowLock::released)
            .toArray(CompletableFuture<?>[]::new);
    var unused = CompletableFuture.allOf(waits).thenRun(() -> granted.complete(null));
  }

  private boolean overlaps(RowLock other) {
    if (table.id() != other.table.id()) {
      return false;
    } else if (rows == null || other.rows == null) {
      return true;
    } else if (rows.size() > other.rows.size()) {
      return other.overlaps(this);
    }
    for (Map.Entry<PartitionKey, List<Slice>> partition : rows.entrySet()) {
      List<Slice> others = other.rows.get(partition.getKey());
      if (others != null && overlap(partition.getValue(), others)) {
        return true;
      }
    }
    return false;
  }

  private boolean overlap(List<Slice> slices, List<Slice> others) {
    Comparator<Bound> order = Bound.order(table.clustering());
    for (Slice slice : slices) {
      for (Slice other : others) {
        if (order.compare(slice.start(), other.end()) < 0
            && order.compare(other.start(), slice.end()) < 0) {
          return true;
        }
      }
    }
    return false;
  }
}
