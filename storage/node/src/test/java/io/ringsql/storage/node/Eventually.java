package io.ringsql.storage.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.contract.Sandbox;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what happens in the background. */
public final class Eventually {
  private Eventually() {}

  public static void await(BooleanSupplier condition) {
    long end = System.nanoTime() + Sandbox.TIMEOUT.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(end - System.nanoTime()).as("time left for the condition to hold").isPositive();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }
}
