package io.ringsql.server.listen;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import java.util.concurrent.Semaphore;

/** Limits the total heap that the bodies of large requests in progress may take. */
public final class BodyBudget {
  /** Bodies up to this size need no reservation, since each socket has at most one at a time. */
  public static final int SMALL = 16 << 10;

  /** A decoded body can be many times its size, so bodies get only this share of the heap. */
  private static final int HEAP_SHARE = 24;

  private final int capacity =
      (int) Math.min(Runtime.getRuntime().maxMemory() / HEAP_SHARE, Integer.MAX_VALUE);
  private final Semaphore free = new Semaphore(capacity);

  public void checkFits(long length) {
    Limit.MESSAGE_BYTES.check(length);
    if (length > capacity) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "Over the limit of %,d bytes for a request, which the server's heap sets: found %,d",
          capacity, length);
    }
  }

  public void reserve(int length) {
    if (!free.tryAcquire(length)) {
      throw SqlState.OVERLOADED.error(
          "The server is busy with other large requests. This one was not run");
    }
  }

  public int used() {
    return capacity - free.availablePermits();
  }

  public void release(int length) {
    free.release(length);
  }
}
