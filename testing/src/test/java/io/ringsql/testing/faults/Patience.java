package io.ringsql.testing.faults;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Bounds each wait for something that a healthy ring must get done. */
final class Patience {
  static final Duration LIMIT = Duration.ofSeconds(90);

  private Patience() {}

  static void await(String what, Callable<Boolean> done) throws Exception {
    long start = System.nanoTime();
    while (!done.call()) {
      if (System.nanoTime() - start > LIMIT.toNanos()) {
        throw new AssertionError("Gave up waiting for " + what);
      }
      Thread.sleep(25);
    }
  }
}
