package io.ringsql.server.serve;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ringsql.storage.error.SqlState;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A share of the server that clients take and give back. */
final class Quota {
  /** Most of what is held is given back within moments, as by a burst of short queries. */
  private static final long WAIT_MILLIS = 1000;

  private final int capacity;
  private final String unit;
  private final Semaphore free;

  Quota(int capacity, String unit) {
    this.capacity = capacity;
    this.unit = unit;
    this.free = new Semaphore(capacity);
  }

  void take(int amount) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(
        free, amount, WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
      throw SqlState.OVERLOADED.error(
          "The server is at its limit of %,d %s. Close some, or try again later", capacity, unit);
    }
  }

  void giveBack(int amount) {
    free.release(amount);
  }

  int used() {
    return capacity - free.availablePermits();
  }
}
