package io.ringsql.storage.ring.socket;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A memory budget that several connections share. A connection may take more only while it holds
 * less than is still free. So a single connection gets at most about half, and some is always left
 * for a new one. The last reservation may exceed the limit, so that small requests cannot starve a
 * large one.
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
