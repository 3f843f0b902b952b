package io.ringsql.server.postgres;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stops what a connection is running, on request or when its time is up. A request that finds the
 * connection idle does nothing, since some tools send one after each query. Any thread may use it.
 */
final class Canceller {
  private final ScheduledExecutorService timer;
  private boolean busy;
  private @Nullable Runnable stopWork;
  private @Nullable RingSqlException reason;
  private @Nullable Future<?> timeout;

  /** Tells the timeouts of statements apart, since one may fire just as its statement ends. */
  private long statement;

  Canceller(ScheduledExecutorService timer) {
    this.timer = timer;
  }

  /** Notes the start of a statement, unless a request has come since the connection was idle. */
  synchronized void begin(Duration limit) {
    endStatement();
    check();
    busy = true;
    if (!limit.isZero()) {
      long timed = statement;
      timeout =
          timer.schedule(() -> timeOut(timed, limit), limit.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  /** Has {@code stop} run, maybe more than once, if the statement is to stop. */
  synchronized void watch(Runnable stop) {
    check();
    stopWork = stop;
  }

  /** As {@link #watch}, for a statement that has run, and so must not be said to have failed. */
  synchronized void watchRows(Runnable stop) {
    stopWork = stop;
    repeat();
  }

  synchronized void endStatement() {
    statement++;
    stopWork = null;
    if (timeout != null) {
      timeout.cancel(false);
      timeout = null;
    }
  }

  /** Notes that the connection is waiting for its client. */
  synchronized void idle() {
    endStatement();
    busy = false;
    reason = null;
  }

  synchronized void cancel() {
    stop(SqlState.CANCELLED.error("The statement was cancelled"));
  }

  private synchronized void timeOut(long timed, Duration limit) {
    if (timed == statement) {
      stop(
          SqlState.CANCELLED.error(
              "The statement ran past its statement_timeout of %,d ms", limit.toMillis()));
    }
  }

  private void stop(RingSqlException why) {
    if (busy && reason == null) {
      reason = why;
      repeat();
    }
  }

  /** Asks again, since work that was just about to start has missed the request. */
  synchronized void repeat() {
    if (reason != null && stopWork != null) {
      stopWork.run();
    }
  }

  /** Returns what to report for a failure. A write's own message says how far it got. */
  synchronized RingSqlException explain(RingSqlException failure) {
    return reason != null
            && failure.state() == SqlState.CANCELLED
            && failure.withoutProgress().getMessage().equals(failure.getMessage())
        ? reason
        : failure;
  }

  private void check() {
    if (reason != null) {
      throw reason;
    }
  }
}
