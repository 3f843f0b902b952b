package io.ringsql.adapter.write;

import io.ringsql.adapter.plan.Invocation;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.MutationCheck;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One connection's inserts at consistency ZERO, which nobody waits for. Any thread may use it. */
public final class PendingWrites {
  private static final int MOST_BYTES = 16 << 20;
  private static final int MOST_WRITES = 1024;

  private final Semaphore room = new Semaphore(MOST_BYTES, true);
  private final AtomicReference<@Nullable RingSqlException> failure = new AtomicReference<>();

  /** Sends rows, and waits only if too much is in flight already. */
  public void send(Table table, List<RowWrite> rows, Invocation invocation) {
    Map<PartitionKey, List<Change>> partitions = new LinkedHashMap<>();
    long bytes = 0;
    for (RowWrite row : rows) {
      partitions.computeIfAbsent(row.key(), key -> new ArrayList<>(1)).add(row.change());
      bytes += row.bytes();
    }
    List<Mutation> mutations = new ArrayList<>(partitions.size());
    partitions.forEach((key, changes) -> mutations.add(new Mutation(table, key, changes)));
    mutations.forEach(mutation -> MutationCheck.check(mutation, Instant.now()));
    int share = (int) Math.min(MOST_BYTES, Math.max(bytes, MOST_BYTES / MOST_WRITES));
    room.acquireUninterruptibly(share);
    var unused =
        CompletableFuture.completedFuture(mutations)
            .thenCompose(all -> invocation.store().write(all, invocation.options()))
            .whenComplete(
                (done, thrown) -> {
                  if (thrown != null) {
                    failure.compareAndSet(null, RingSqlException.from(thrown));
                  }
                  room.release(share);
                });
  }

  /** Waits until nothing is in flight, which the store's timeout bounds, and raises any failure. */
  public void drain() {
    if (room.availablePermits() < MOST_BYTES) {
      room.acquireUninterruptibly(MOST_BYTES);
      room.release(MOST_BYTES);
    }
    raiseFailure();
  }

  /** Throws, once, if a write has failed since the last call. */
  public void raiseFailure() {
    RingSqlException first = failure.get() == null ? null : failure.getAndSet(null);
    if (first != null) {
      throw SqlState.OUTCOME_UNKNOWN.error(
          first,
          "An earlier write at consistency ZERO failed, so this call did nothing: %s",
          first.getMessage());
    }
  }
}
