package io.ringsql.storage.node.clock;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.ClockReading;
import io.ringsql.storage.write.StoreTime;
import io.ringsql.storage.write.WriteClock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/**
 * This node's copy of the ring's time, by which writes are stamped, cells expire and tombstones are
 * purged. Thread-safe.
 *
 * <p>It runs on the monotonic clock and follows the median of the nodes' ring times, so all nodes
 * agree within a message's delay. It jumps forward to the time that a majority of the members'
 * machines have reached, so a minority of wrong clocks has no effect. It never jumps back: if most
 * machines are behind it, it slows a little until they have caught up.
 *
 * <p>A starting node has only its machine's clock and the ring time that it last saved. Until it is
 * synced with the others it uses the later of the two, but reports only the saved one to them.
 *
 * <p>Clients estimate this time, and refresh their estimate within {@link StoreTime#MAX_AGE}. After
 * a forward jump (a <em>leap</em>), no timestamp is given out until all older estimates have
 * expired. Otherwise a write stamped from an old estimate could lose to an earlier write stamped
 * from a new one.
 */
public final class RingClock implements InstantSource {
  private static final String NAME = "clock";

  /**
   * Long enough for a leap to reach all nodes and for clients' estimates to expire. It is also
   * longer than the time between two saves.
   */
  private static final long SETTLING = micros(StoreTime.MAX_AGE.plusMillis(500));

  /** A smaller step is noise in the readings. */
  private static final long MIN_LEAP = micros(Duration.ofMillis(20));

  /** A slower answer says too little about the other machine's clock. */
  private static final long MAX_ROUND_TRIP = micros(Duration.ofMillis(250));

  private static final long MAX_SAMPLE_AGE = micros(Duration.ofSeconds(2));

  /** The first readings are slow, so for this long a node may lag the others. */
  private static final long WARM_UP = micros(Duration.ofSeconds(1));

  /** It slows by one part in this many, which a client's estimate does not notice. */
  private static final long SLEW = 10_000;

  /**
   * Smaller differences are ignored, or nodes that slow at different moments would undo each
   * other's steps.
   */
  private static final long TOLERANCE = 50;

  /**
   * Another node's clocks, as offsets from this one's monotonic clock. Its ring time is a range.
   */
  private record Sample(
      long machine, long ringAtLeast, long ringAtMost, boolean synced, long takenAt) {}

  private final InstantSource machine;
  private final LongSupplier nanoClock;
  private final LocalData data;

  /** The ring's time minus the monotonic clock's. Until it is synced, a lower bound on that. */
  private volatile long offset;

  /**
   * The highest time that may have been given out before the last stop, or 0 once it has passed.
   */
  private volatile long settlesAt;

  /** The monotonic time by which all clients will have seen the last leap. */
  private volatile long leapKnownAt;

  private volatile boolean synced;
  private volatile boolean agreed;

  // Guarded by this.
  private final Map<Address, Sample> samples = new HashMap<>();
  private long syncedAt;
  private long adjustedAt;

  public RingClock(InstantSource machine, LongSupplier nanoClock, LocalData data) {
    this.machine = machine;
    this.nanoClock = nanoClock;
    this.data = data;
    Decoder saved = new Decoder(data.metadata(NAME).orElse(new byte[2 * Long.BYTES]));
    adjustedAt = monotonic();
    leapKnownAt = adjustedAt;
    offset = saved.readLong() - adjustedAt;
    settlesAt = saved.readLong();
  }

  @Override
  public Instant instant() {
    return Instant.EPOCH.plus(now(), ChronoUnit.MICROS);
  }

  /** Says whether timestamps may be given out. */
  public boolean isSettled() {
    return now() >= settlesAt && monotonic() >= leapKnownAt;
  }

  /** Says whether this node has been in touch with most members, lately and for a while. */
  public boolean isAgreed() {
    return agreed;
  }

  /** Returns how far the machine's clock is ahead of the ring's time. */
  public Duration skew() {
    return Duration.of(machineTime() - now(), ChronoUnit.MICROS);
  }

  public synchronized ClockReading read() {
    return new ClockReading(machineTime(), monotonic() + offset, settlesAt, synced);
  }

  /** Takes in a reading that has just arrived, and was asked for at {@code askedNanos}. */
  public synchronized void hear(Address node, ClockReading theirs, long askedNanos) {
    long own = machineTime();
    long now = monotonic();
    if (!synced) {
      offset = Math.max(offset, theirs.ring() - now);
      // If the ring kept running, its time is already past whatever this node gave out.
      settlesAt = theirs.synced() ? theirs.settlesAt() : Math.max(settlesAt, theirs.settlesAt());
      if (theirs.synced()) {
        markSynced(now);
      }
    }
    long roundTrip = now - askedNanos / 1000;
    if (roundTrip <= MAX_ROUND_TRIP) {
      // Readings that differ by less than the round trip count as equal, so that correct clocks
      // give exactly their own time.
      boolean alike = theirs.machine() <= own && own <= theirs.machine() + roundTrip;
      long ring = theirs.ring() - now;
      samples.put(
          node,
          new Sample(
              (alike ? own : theirs.machine()) - now,
              ring,
              ring + roundTrip,
              theirs.synced(),
              now));
    }
  }

  /** Follows the machines of these members, of which this node is one. Call it often. */
  public synchronized void adjust(List<Address> members) {
    long own = machineTime();
    long now = monotonic();
    samples.keySet().retainAll(members);
    samples.values().removeIf(sample -> now - sample.takenAt() > MAX_SAMPLE_AGE);
    long[] machines =
        LongStream.concat(
                LongStream.of(own - now), samples.values().stream().mapToLong(Sample::machine))
            .sorted()
            .toArray();
    int majority = members.size() / 2 + 1;
    long ringAtLeast = median(Sample::ringAtLeast);
    long ringAtMost = median(Sample::ringAtMost);
    if (ringAtLeast - offset > TOLERANCE) {
      advanceTo(ringAtLeast, now);
    }
    if (machines.length >= majority) {
      long reachedByMajority = machines[machines.length - majority];
      long passedByFew = machines[majority - 1];
      if (reachedByMajority > offset) {
        advanceTo(reachedByMajority, now);
      } else if (offset - ringAtMost > TOLERANCE) {
        // This node alone has run ahead, as a monotonic clock does while NTP hurries it.
        offset = Math.max(ringAtMost, reachedByMajority);
      } else if (synced && passedByFew < offset) {
        offset = Math.max(passedByFew, offset - (now - adjustedAt) / SLEW);
      }
      markSynced(now);
    }
    if (synced && now + offset >= settlesAt) {
      settlesAt = 0;
    }
    agreed = machines.length >= majority && now - syncedAt >= WARM_UP;
    adjustedAt = now;
  }

  /** Stores the time, so that a restart cannot go back before it. Call it every second. */
  public void save() {
    save(SETTLING);
  }

  /** Stores the time once the node gives out no more, so that its restart need not wait. */
  public void saveLast() {
    save(0);
  }

  private void save(long margin) {
    ClockReading now = read();
    long safeFrom = Math.max(now.settlesAt(), now.ring() + margin);
    data.putMetadata(NAME, new Encoder().writeLong(now.ring()).writeLong(safeFrom).toArray());
  }

  /**
   * Returns the median among this node and the synced ones that it hears. Of two it is the later.
   */
  private long median(ToLongFunction<Sample> ringTime) {
    long[] times =
        LongStream.concat(
                LongStream.of(offset),
                samples.values().stream().filter(Sample::synced).mapToLong(ringTime))
            .sorted()
            .toArray();
    return times[times.length / 2];
  }

  private void advanceTo(long later, long now) {
    // Right after a start, catching up with other nodes is no leap. Only passing them all is.
    long known =
        now - syncedAt >= WARM_UP
            ? offset
            : samples.values().stream().mapToLong(Sample::ringAtMost).reduce(offset, Math::max);
    if (synced && later - known > MIN_LEAP) {
      leapKnownAt = now + SETTLING;
    }
    offset = later;
  }

  private void markSynced(long now) {
    if (!synced) {
      synced = true;
      syncedAt = now;
    }
  }

  private long now() {
    return synced ? monotonic() + offset : Math.max(monotonic() + offset, machineTime());
  }

  private long machineTime() {
    return WriteClock.micros(machine.instant());
  }

  private long monotonic() {
    return nanoClock.getAsLong() / 1000;
  }

  private static long micros(Duration duration) {
    return duration.toNanos() / 1000;
  }
}
