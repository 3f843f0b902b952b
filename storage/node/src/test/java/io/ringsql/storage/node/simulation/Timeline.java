package io.ringsql.storage.node.simulation;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Virtual time in microseconds, what is due in it, and the one source of chance. */
final class Timeline {
  static final long MILLI = 1000;
  static final long SECOND = 1000 * MILLI;

  /** In the past, since the client tells the process's real write clock of what it sees. */
  private static final Instant START = Instant.parse("2020-01-01T00:00:00Z");

  private record Event(long time, long order, Runnable action) {}

  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
  private final SplittableRandom random;
  private final boolean traced = Boolean.getBoolean("simulationTrace");
  private volatile Thread turn = Thread.currentThread();
  private volatile AssertionError trespass;
  private long now;
  private long scheduled;
  private long fingerprint;

  Timeline(long seed) {
    random = new SplittableRandom(seed);
  }

  long now() {
    return now;
  }

  long nanos() {
    return now * 1000;
  }

  /** Returns a clock that is wrong by up to a tenth of a second. */
  Clock skewedClock() {
    long skew = between(-100 * MILLI, 100 * MILLI);
    return ((InstantSource) () -> START.plus(now + skew, ChronoUnit.MICROS))
        .withZone(ZoneOffset.UTC);
  }

  /** Makes the calling thread the one that may schedule events. */
  void takeTurn() {
    turn = Thread.currentThread();
  }

  void after(long delay, Runnable action) {
    if (Thread.currentThread().equals(turn)) {
      events.add(new Event(now + delay, scheduled++, action));
    } else {
      trespass = new AssertionError("No seed controls " + Thread.currentThread());
    }
  }

  void runFor(long span) {
    long end = now + span;
    while (!events.isEmpty() && events.element().time() <= end) {
      Event event = events.remove();
      now = event.time();
      mix(now);
      event.action().run();
    }
    now = end;
    if (trespass != null) {
      throw trespass;
    }
  }

  void runUntil(String goal, BooleanSupplier reached) {
    long end = now + 120 * SECOND;
    while (!reached.getAsBoolean()) {
      if (now > end) {
        throw new AssertionError("Waited in vain until " + goal);
      }
      runFor(50 * MILLI);
    }
  }

  /** Adds an event to the fingerprint and, if one was asked for, to the trace. */
  void note(String event) {
    mix(event.hashCode());
    trace(() -> event);
  }

  void trace(Supplier<String> event) {
    if (traced) {
      System.out.println(now / MILLI + " " + event.get());
    }
  }

  /** Sums up when each event ran, and all that was noted. */
  long fingerprint() {
    return fingerprint;
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  long between(long least, long bound) {
    return random.nextLong(least, bound);
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  long anyLong() {
    return random.nextLong();
  }

  UUID anyId() {
    return new UUID(anyLong(), anyLong());
  }

  private void mix(long value) {
    fingerprint = fingerprint * 1_000_003 + value;
  }
}
