package io.ringsql.storage.ring.transport;

import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.function.LongSupplier;

/** The moment at which a request is given up, on the monotonic clock that it was made with. */
public final class Deadline {
  private static final Duration MAX_TIMEOUT = Duration.ofMillis(Integer.MAX_VALUE);

  private final LongSupplier nanoClock;
  private final long end;

  private Deadline(LongSupplier nanoClock, long nanos) {
    this.nanoClock = nanoClock;
    this.end = nanoClock.getAsLong() + nanos;
  }

  public static Deadline after(Duration timeout, LongSupplier nanoClock) {
    return new Deadline(
        nanoClock, (timeout.compareTo(MAX_TIMEOUT) < 0 ? timeout : MAX_TIMEOUT).toNanos());
  }

  /** Returns this deadline, or one that is {@code longest} from now if that is sooner. */
  public Deadline atMost(Duration longest) {
    return new Deadline(nanoClock, Math.min(remainingNanos(), longest.toNanos()));
  }

  public long remainingNanos() {
    return Math.max(0, end - nanoClock.getAsLong());
  }

  /**
   * Fails if the deadline has passed, so that a node does no work for a caller that has given up.
   */
  public void checkNotPassed() {
    if (hasPassed()) {
      throw SqlState.TIMEOUT.error("The request timed out while it waited on the node");
    }
  }

  public boolean hasPassed() {
    return remainingNanos() == 0;
  }
}
