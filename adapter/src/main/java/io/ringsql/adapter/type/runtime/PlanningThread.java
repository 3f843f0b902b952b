package io.ringsql.adapter.type.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Plans on a thread of its own, because Calcite recurses deeply and cannot be told a deadline. The
 * caller waits only as long as its statement may. The thread then ends at its next {@link
 * #checkpoint}, which our parts of Calcite call in each phase.
 */
public final class PlanningThread extends Thread {
  private static final Duration MAX_TIME = Duration.ofSeconds(10);
  private static final long STACK_BYTES = 64 << 20;

  /** How long a caller holds back its error, so that the work has ended when it is raised. */
  private static final Duration STOP_WAIT = Duration.ofMillis(250);

  private volatile boolean abandoned;

  private PlanningThread(Runnable task) {
    super(null, task, "ringsql-planner", STACK_BYTES);
    setDaemon(true);
    // Calcite loads generated classes through this loader, which a host may have set to its own.
    setContextClassLoader(PlanningThread.class.getClassLoader());
  }

  public static <T> T plan(Cancellation cancellation, Callable<T> planning) {
    FutureTask<T> task = new FutureTask<>(planning);
    PlanningThread thread = new PlanningThread(task);
    Runnable onCancel = () -> task.cancel(false);
    cancellation.addListener(onCancel);
    try {
      cancellation.check();
      thread.start();
      return task.get(MAX_TIME.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw explain(requireNonNull(e.getCause()));
    } catch (CancellationException e) {
      cancellation.check();
      throw e;
    } catch (TimeoutException e) {
      throw SqlState.TOO_COMPLEX.error(
          e, "Over the limit of %d s of planning. Simplify the statement", MAX_TIME.toSeconds());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error(e, "The statement was interrupted");
    } finally {
      cancellation.removeListener(onCancel);
      if (!task.isDone() || task.isCancelled()) {
        thread.abandoned = true;
        Uninterruptibles.joinUninterruptibly(thread, STOP_WAIT);
      }
    }
  }

  /** Ends planning for which nobody waits. On any other thread, it does nothing. */
  public static void checkpoint() {
    if (currentThread() instanceof PlanningThread planner
        && planner.abandoned
        && !initializesClass()) {
      throw SqlState.CANCELLED.error("Planning was stopped");
    }
  }

  /** A class whose initializer throws stays unusable for the life of the JVM. */
  private static boolean initializesClass() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
  }

  public static RingSqlException explain(Throwable thrown) {
    return Throwables.getRootCause(thrown) instanceof StackOverflowError
        ? SqlState.TOO_COMPLEX.error("The statement chains too many operators. Simplify it")
        : RingSqlException.from(thrown);
  }
}
