package io.ringsql.storage.local.embedded;

import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/**
 * The threads that fetch pages ahead. A task never waits for its reader, so none blocks another.
 */
final class ScanThreads implements AutoCloseable {
  /** More than this outrun the one thread that takes the pages. */
  private static final int MAX_THREADS = 8;

  private final int count = Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final ExecutorService executor = Executors.newFixedThreadPool(count, this::newThread);

  int count() {
    return count;
  }

  <T> CompletableFuture<T> submit(Supplier<T> task) {
    try {
      return CompletableFuture.supplyAsync(task, executor);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(
          SqlState.CONNECTION_CLOSED.error(e, "The store is closed"));
    }
  }

  @Override
  public void close() {
    executor.shutdown();
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "ringsql-scan");
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }
}
