package io.ringsql.adapter.execute.pipeline;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The threads that help statements with their batches. A statement's own thread runs any task that
 * they have not begun, so it never waits for another statement's work.
 */
public final class Workers {
  /** How many threads can work for one statement, with its own. */
  public static final int COUNT = Math.min(32, Runtime.getRuntime().availableProcessors());

  private Workers() {}

  static <T> FutureTask<T> offer(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    ForkJoinPool.commonPool().execute(task);
    return task;
  }

  /**
   * Runs {@code work} for each number below {@code count}, side by side. Once all have ended, it
   * fails as the first of them that failed.
   */
  public static void runAll(int count, IntConsumer work) {
    List<FutureTask<Object>> tasks =
        IntStream.range(0, count)
            .mapToObj(i -> offer(Executors.callable(() -> work.accept(i))))
            .toList();
    tasks.forEach(FutureTask::run);
    Throwable failure = null;
    for (FutureTask<Object> task : tasks) {
      try {
        Uninterruptibles.getUninterruptibly(task);
      } catch (ExecutionException e) {
        failure = failure == null ? e.getCause() : failure;
      }
    }
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
      throw new IllegalStateException(failure);
    }
  }
}
