package io.ringsql.storage.ring.socket;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bytes of memory that several connections draw on. One may take more while it holds less than is
 * still free. So a single one gets half, and those that hoard always leave some for a newcomer.
 * What is taken may overshoot, so that a large request is not starved by small ones.
 */
final class MemoryBudget {
  private final long limit;
  private final AtomicLong taken = new AtomicLong();
  private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();

  MemoryBudget(long limit) {
    this.limit = limit;
  }

  long limit() {
    return limit;
  }

  Account newAccount() {
    return new Account();
  }

  private void wakeAll() {
    for (int count = waiting.size(); count > 0; count--) {
      Runnable waiter = waiting.poll();
      if (waiter != null) {
        waiter.run();
      }
    }
  }

  /** What one connection holds. Only its event loop uses it. */
  final class Account {
    private long held;

    boolean hasRoom() {
      return held < limit - taken.get();
    }

    void take(long bytes) {
      held += bytes;
      taken.addAndGet(bytes);
    }

    void giveBack(long bytes) {
      if (bytes > 0) {
        take(-bytes);
        wakeAll();
      }
    }

    /** Runs {@code waiter} once, on any thread, when there may be room. */
    void awaitRoom(Runnable waiter) {
      waiting.add(waiter);
      if (hasRoom()) {
        wakeAll();
      }
    }
  }
}
