package io.ringsql.storage.write;

import io.ringsql.storage.error.RingSqlException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A client's estimate of a remote store's time.
 *
 * <p>The store reads its clock between the client's request and the answer, so each reading gives a
 * lower and an upper bound on the store's time. The estimate starts as this machine's time, and
 * moves only as far as needed to lie within those bounds. So a correct clock is used as it is, and
 * a wrong one is corrected to within a round trip. Between readings the estimate runs on the
 * monotonic clock.
 */
public final class StoreTime implements InstantSource {
  /** An estimate this old is still used, while a new reading is on its way. */
  private static final long REFRESH_NANOS = Duration.ofSeconds(1).toNanos();

  /** An estimate this old is not used, so a change of the store's time reaches all within it. */
  public static final Duration MAX_AGE = Duration.ofSeconds(2);

  /** The monotonic clock stands while a machine sleeps, which shows as a leap of the wall clock. */
  private static final long MAX_LEAP_MILLIS = 250;

  private static final Duration MAX_DRIFT = Duration.ofMillis(5);

  /** The first answers on a connection are slow, and so bound the time only loosely. */
  private static final int FIRST_READINGS = 3;

  /** The store's time was {@code time} when this machine's clocks read the other two. */
  private record Estimate(Instant time, long nanos, long wallMillis) {
    Instant at(long later) {
      return time.plusNanos(later - nanos);
    }
  }

  private final Supplier<CompletableFuture<Instant>> question;
  private final Duration resolution;
  private final InstantSource wallClock;
  private final LongSupplier nanoClock;
  private final AtomicBoolean refreshing = new AtomicBoolean();
  private volatile @Nullable Estimate estimate;

  /**
   * Asks nothing yet.
   *
   * @param question asks the store for its time. It must not block, and must end within a timeout
   * @param resolution the unit to which the store rounds its answer down
   */
  public StoreTime(
      Supplier<CompletableFuture<Instant>> question,
      Duration resolution,
      InstantSource wallClock,
      LongSupplier nanoClock) {
    this.question = question;
    this.resolution = resolution;
    this.wallClock = wallClock;
    this.nanoClock = nanoClock;
  }

  /** Blocks on its first call and after an idle while, and fails if the store cannot be asked. */
  @Override
  public Instant instant() {
    Estimate known = estimate;
    long nanos = nanoClock.getAsLong();
    if (known == null || hasLeapt(known, nanos)) {
      return synchronize();
    } else if (nanos - known.nanos >= MAX_AGE.toNanos()) {
      Estimate newer = await(refresh(known));
      return newer == null ? synchronize() : newer.at(nanoClock.getAsLong());
    }
    if (nanos - known.nanos > REFRESH_NANOS && refreshing.compareAndSet(false, true)) {
      // If this fails, a later call asks again.
      var unused = refresh(known).whenComplete((done, failure) -> refreshing.set(false));
    }
    return known.at(nanos);
  }

  private boolean hasLeapt(Estimate known, long nanos) {
    long leap = wallClock.millis() - known.wallMillis - (nanos - known.nanos) / 1_000_000;
    return Math.abs(leap) >= MAX_LEAP_MILLIS;
  }

  /** Threads do not take turns here, or each would wait out the others' timeouts. */
  private Instant synchronize() {
    Instant wall = wallClock.instant();
    Estimate best = new Estimate(wall, nanoClock.getAsLong(), wall.toEpochMilli());
    for (int i = 0; i < FIRST_READINGS; i++) {
      best = await(corrected(best));
    }
    estimate = best;
    return best.at(nanoClock.getAsLong());
  }

  /** If the store's time has leapt, one reading may be far off, so the estimate is dropped. */
  private CompletableFuture<@Nullable Estimate> refresh(Estimate known) {
    return corrected(known)
        .<@Nullable Estimate>thenApply(
            newer -> {
              Duration drift = Duration.between(known.at(newer.nanos), newer.time).abs();
              Estimate kept = drift.compareTo(MAX_DRIFT) <= 0 ? newer : null;
              estimate = kept;
              return kept;
            });
  }

  private static <T extends @Nullable Object> T await(CompletableFuture<T> answer) {
    try {
      return answer.join();
    } catch (CompletionException e) {
      throw RingSqlException.from(e);
    }
  }

  private CompletableFuture<Estimate> corrected(Estimate prior) {
    long asked = nanoClock.getAsLong();
    return question
        .get()
        .thenApply(
            earliest -> {
              long answered = nanoClock.getAsLong();
              Instant latest = earliest.plus(resolution).plusNanos(answered - asked);
              Instant guess = prior.at(answered);
              Instant time =
                  guess.isBefore(earliest) ? earliest : guess.isAfter(latest) ? latest : guess;
              return new Estimate(time, answered, wallClock.millis());
            });
  }
}
