package io.ringsql.server.serve;

import io.ringsql.storage.error.SqlState;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The statements that are under way, and whether the server still takes more. */
final class Load {
  private final AtomicInteger executing = new AtomicInteger();
  private volatile boolean stopping;

  <T> T execute(Supplier<T> statement) {
    // Counted first, so that a stop either sees this statement or is seen by it.
    executing.incrementAndGet();
    try {
      checkNotStopping();
      return statement.get();
    } finally {
      executing.decrementAndGet();
    }
  }

  /** The state makes a pool drop the connection, and so find the next server. */
  void checkNotStopping() {
    if (stopping) {
      throw SqlState.CONNECTION_CLOSED.error("The server is stopping. Nothing was run");
    }
  }

  void stop() {
    stopping = true;
  }

  boolean isStopping() {
    return stopping;
  }

  boolean isIdle() {
    return executing.get() == 0;
  }
}
