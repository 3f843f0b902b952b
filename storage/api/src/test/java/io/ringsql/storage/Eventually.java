package io.ringsql.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for what happens in the background, and fails the test if it does not happen. */
public final class Eventually {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private Eventually() {}

  public static void await(Callable<Boolean> condition) {
    await(Duration.ofMillis(10), condition);
  }

  /** Checks the condition on the caller's thread, with a pause between checks. */
  public static void await(Duration pause, Callable<Boolean> condition) {
    long end = System.nanoTime() + LIMIT.toNanos();
    try {
      while (!condition.call()) {
        assertThat(end - System.nanoTime()).as("time left for the condition to hold").isPositive();
        Thread.sleep(pause.toMillis());
      }
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new AssertionError("The wait broke off", e);
    }
  }
}
