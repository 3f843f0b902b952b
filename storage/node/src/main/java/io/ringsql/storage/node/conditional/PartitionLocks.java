package io.ringsql.storage.node.conditional;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Asynchronous locks, one for each token. No thread blocks: work queues behind earlier work. */
final class PartitionLocks {
  /** For each token in use, what completes when the last work in its queue has. */
  private final Map<Long, CompletableFuture<Void>> tails = new ConcurrentHashMap<>();

  private final Executor workers;

  PartitionLocks(Executor workers) {
    this.workers = workers;
  }

  /** Starts {@code work} in its turn, and holds the lock until its future completes. */
  <T> CompletableFuture<T> holding(long token, Supplier<CompletableFuture<T>> work) {
    CompletableFuture<Void> released = new CompletableFuture<>();
    CompletableFuture<Void> before = tails.put(token, released);
    return (before == null ? CompletableFuture.<Void>completedFuture(null) : before)
        .thenComposeAsync(turn -> work.get(), workers)
        .whenComplete(
            (result, fault) -> {
              tails.remove(token, released);
              released.complete(null);
            });
  }
}
