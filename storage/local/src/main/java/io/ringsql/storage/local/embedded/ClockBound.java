package io.ringsql.storage.local.embedded;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.write.WriteClock;
import java.time.InstantSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores in the folder an upper bound on the write timestamps given out so far. The next process
 * starts above it, even if the machine's clock was set back. While writes go on, the bound is kept
 * a little ahead, so that few writes have to store it. Closing stores the exact value.
 */
final class ClockBound implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ClockBound.class);
  private static final String NAME = "clock";

  /** How far ahead of the machine's clock timestamps may be after a kill. */
  private static final long LEAD_MICROS = 2_000_000;

  /** A clock that is ahead of the machine's rises by one for each write, and needs less. */
  private static final long LEAD_TIMESTAMPS = 100_000;

  private final LocalData data;
  private final InstantSource machineClock;
  private final WriteClock clock;
  private volatile long bound;

  /** Whether this process has raised the bound. Guarded by this. */
  private boolean raised;

  /** Writes nothing, so that a folder on a full disk can be read. */
  ClockBound(LocalData data, InstantSource machineClock) {
    this.data = data;
    this.machineClock = machineClock;
    bound = data.metadata(NAME).map(blob -> new Decoder(blob).readLong()).orElse(Long.MIN_VALUE);
    clock = new WriteClock(machineClock, bound);
  }

  WriteClock clock() {
    return clock;
  }

  /** Puts the stored bound above every timestamp given so far. Call it before each write. */
  void cover() {
    if (clock.latest() > bound) {
      raise();
    }
  }

  @Override
  public synchronized void close() {
    if (raised) {
      // From here, a write that is stamped too late for the exact bound waits to raise it again.
      bound = Long.MIN_VALUE;
      try {
        store(clock.latest());
      } catch (RingSqlException e) {
        LOG.debug("The bound on timestamps stays a little ahead", e);
      }
    }
  }

  private synchronized void raise() {
    long latest = clock.latest();
    if (latest > bound) {
      long now = WriteClock.micros(machineClock.instant());
      store(Math.max(now + LEAD_MICROS, latest + LEAD_TIMESTAMPS));
      raised = true;
    }
  }

  private void store(long timestamp) {
    data.putMetadata(NAME, new Encoder().writeLong(timestamp).toArray());
    bound = timestamp;
  }
}
