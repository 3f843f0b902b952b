package io.ringsql.storage.cassandra.request;

import io.ringsql.storage.cassandra.session.Failures;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits on a caller's thread, never on one of the driver's. */
public final class Await {
  private Await() {}

  public static <T> T result(Future<T> future, Duration timeout) {
    try {
      return future.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw Failures.of(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error(e, "Interrupted while waiting for Cassandra");
    }
  }
}
