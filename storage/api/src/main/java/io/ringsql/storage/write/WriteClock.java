package io.ringsql.storage.write;

import io.ringsql.storage.error.SqlState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** Gives write timestamps that only rise, so that writes take effect in the order made. */
public final class WriteClock {
  /** The clock of all writes from this process. */
  public static final WriteClock SYSTEM = new WriteClock(Clock.systemUTC());

  /** A timestamp further ahead than this would leave its cell unwritable for too long. */
  private static final Duration MOST_AHEAD = Duration.ofMinutes(10);

  private final InstantSource clock;
  private final AtomicLong latest = new AtomicLong(Long.MIN_VALUE);

  public WriteClock(InstantSource clock) {
    this.clock = clock;
  }

  /** Returns the store's time. */
  public Instant now() {
    return clock.instant();
  }

  /** Returns the time in microseconds, or one more than the last answer if that is later. */
  public long next() {
    return latest.accumulateAndGet(micros(clock.instant()), (last, now) -> Math.max(last + 1, now));
  }

  /** Makes every later answer higher than {@code timestamp}, which was given out elsewhere. */
  public void observe(long timestamp) {
    latest.accumulateAndGet(timestamp, Math::max);
  }

  /** Makes later writes to the row of {@code write} follow the timestamp that it was given. */
  public void observe(ConditionalWrite write, long timestamp) {
    observe(timestamp);
  }

  /** Refuses a timestamp that is too far ahead of {@code now}. */
  static void checkNotAhead(long timestamp, Instant now) {
    if (timestamp > micros(now) + MOST_AHEAD.toSeconds() * 1_000_000) {
      throw SqlState.INVALID_ARGUMENT.error(
          "Write timestamp %d is over %d minutes ahead of the store's clock, which reads %s."
              + " Timestamps are in microseconds",
          timestamp, MOST_AHEAD.toMinutes(), now);
    }
  }

  private static long micros(Instant instant) {
    return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
  }
}
