package io.ringsql.server.serve;

import io.ringsql.storage.error.SqlState;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** What clients hold of the server, and whether it still takes more. */
final class Load {
  /** A prepared statement keeps its text, its shape and its literals. */
  private static final int HEAP_PER_SQL_CHARACTER = 48;

  final Quota connections;
  final Quota cursors;
  final Quota sqlText;
  private final AtomicInteger executing = new AtomicInteger();
  private volatile boolean stopping;

  Load(Caps caps) {
    connections = new Quota(caps.connections(), "connections");
    cursors = new Quota(caps.cursors(), "open results");
    long characters = Runtime.getRuntime().maxMemory() / HEAP_PER_SQL_CHARACTER;
    sqlText =
        new Quota(
            (int) Math.min(characters, Integer.MAX_VALUE), "characters of SQL in open statements");
  }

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
    return executing.get() == 0 && cursors.used() == 0;
  }
}
