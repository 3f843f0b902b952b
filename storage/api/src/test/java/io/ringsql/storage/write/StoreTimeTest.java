package io.ringsql.storage.write;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class StoreTimeTest {
  private static final Duration ONE_WAY = Duration.ofMillis(1);

  private Instant storeClock = Instant.parse("2024-06-01T12:00:00Z");
  private Duration skew = Duration.ZERO;
  private long nanos;
  private int questions;
  private boolean down;

  private final StoreTime time =
      new StoreTime(this::ask, Duration.ZERO, () -> storeClock.plus(skew), () -> nanos);

  @Test
  void aRightClockIsUsedAsItIs() {
    assertThat(time.instant()).isEqualTo(storeClock);
  }

  @ParameterizedTest
  @ValueSource(ints = {-86_400, -60, 60, 86_400})
  void aWrongClockIsCorrectedToWithinOneTrip(int seconds) {
    skew = Duration.ofSeconds(seconds);

    assertFollowsTheStore();
  }

  @Test
  void aRecentEstimateCostsNoQuestion() {
    time.instant();
    int before = questions;
    pass(Duration.ofMillis(900));

    assertFollowsTheStore();
    assertThat(questions).isEqualTo(before);
  }

  @Test
  void aSleepIsNoticed() {
    time.instant();
    storeClock = storeClock.plusSeconds(3600);

    assertFollowsTheStore();
  }

  @Test
  void aRecentEstimateOutlastsAnOutageAndAnOldOneDoesNot() {
    time.instant();
    down = true;
    pass(Duration.ofMillis(1500));
    assertFollowsTheStore();

    pass(Duration.ofSeconds(1));
    assertFails(SqlState.CONNECTION_LOST, time::instant);
  }

  private void assertFollowsTheStore() {
    Instant estimate = time.instant();
    assertThat(estimate).isBetween(storeClock.minus(ONE_WAY), storeClock.plus(ONE_WAY));
  }

  private CompletableFuture<Instant> ask() {
    questions++;
    if (down) {
      return CompletableFuture.failedFuture(SqlState.CONNECTION_LOST.error("Down"));
    }
    pass(ONE_WAY);
    Instant reading = storeClock;
    pass(ONE_WAY);
    return CompletableFuture.completedFuture(reading);
  }

  private void pass(Duration duration) {
    storeClock = storeClock.plus(duration);
    nanos += duration.toNanos();
  }
}
