package io.ringsql.adapter.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Plans on a thread of its own, because Calcite recurses deeply and cannot be told a deadline. */
public final class PlanningThread {
  private static final Duration MOST_TIME = Duration.ofSeconds(10);
  private static final long STACK_BYTES = 64 << 20;

  private PlanningThread() {}

  public static <T> T run(Callable<T> planning) {
    FutureTask<T> task = new FutureTask<>(planning);
    Thread thread = new Thread(null, task, "ringsql-planner", STACK_BYTES);
    thread.setDaemon(true);
    // Calcite loads generated classes through this loader, which a host may have set to its own.
    thread.setContextClassLoader(PlanningThread.class.getClassLoader());
    thread.start();
    try {
      return task.get(MOST_TIME.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw explain(requireNonNull(e.getCause()));
    } catch (TimeoutException e) {
      throw SqlState.TOO_COMPLEX.error(
          e, "Over the limit of %d s of planning. Simplify the statement", MOST_TIME.toSeconds());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error(e, "The statement was interrupted");
    } finally {
      task.cancel(true);
    }
  }

  static RingSqlException explain(Throwable thrown) {
    return Throwables.getRootCause(thrown) instanceof StackOverflowError
        ? SqlState.TOO_COMPLEX.error("The statement chains too many operators. Simplify it")
        : RingSqlException.from(thrown);
  }
}
