package io.ringsql.server.serve;

import io.ringsql.driver.link.TransactionState;
import io.ringsql.storage.error.SqlState;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The statements that are under way, and whether the server still takes more. */
final class RunningStatements {
  private final AtomicInteger executing = new AtomicInteger();
  private volatile boolean stopping;

  <T> T execute(TransactionState transaction, Supplier<T> statement) {
    enter(transaction);
    try {
      return statement.get();
    } finally {
      leave();
    }
  }

  /**
   * Counts a statement until {@link #leave}, or fails. An open transaction may go on while the
   * server stops, so that it can reach its commit.
   */
  void enter(TransactionState transaction) {
    // Counted before the check, so that a concurrent stop either waits for this statement or makes
    // it fail.
    executing.incrementAndGet();
    try {
      if (!transaction.isOpen()) {
        checkNotStopping();
      }
    } catch (RuntimeException e) {
      leave();
      throw e;
    }
  }

  void leave() {
    executing.decrementAndGet();
  }

  /** A pool drops a connection that reports this SQLState, and so reconnects to another server. */
  void checkNotStopping() {
    if (stopping) {
      throw SqlState.CONNECTION_CLOSED.error("The server is stopping. Nothing was run");
    }
  }

  void stop() {
    stopping = true;
  }

  boolean isIdle() {
    return executing.get() == 0;
  }
}
