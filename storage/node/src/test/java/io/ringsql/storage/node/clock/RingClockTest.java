package io.ringsql.storage.node.clock;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.local.disk.FolderKind;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.write.StoreTime;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three nodes' clocks, which exchange readings without delay while time is passed by hand. */
final class RingClockTest {
  private static final Duration TICK = Duration.ofMillis(200);
  private static final List<Address> MEMBERS =
      IntStream.range(0, 3).mapToObj(i -> new Address("node", i + 1)).toList();

  private final List<LocalData> stores = new ArrayList<>();
  private final Duration[] skews = {Duration.ZERO, Duration.ZERO, Duration.ZERO};
  private final long[] gained = new long[3];
  private final RingClock[] clocks = new RingClock[3];
  private Instant now = Instant.parse("2024-06-01T12:00:00Z");
  private long nanos;
  @TempDir Path folder;

  @BeforeEach
  void startAll() {
    for (int node = 0; node < 3; node++) {
      stores.add(LocalData.open(folder.resolve("node" + node), FolderKind.NODE));
      start(node);
    }
  }

  @AfterEach
  void closeAll() {
    stores.forEach(LocalData::close);
  }

  @ParameterizedTest
  @ValueSource(ints = {-400, 400})
  void oneWrongClockHasNoEffectAndIsReported(int days) {
    skews[0] = Duration.ofDays(days);
    run(20);

    assertAllRead(now);
    assertThat(clocks).allMatch(RingClock::isSettled).allMatch(RingClock::isAgreed);
    assertThat(clocks[0].skew()).isEqualTo(Duration.ofDays(days));
    assertThat(clocks[1].skew()).isZero();
  }

  @Test
  void oneClockThatRunsFastHasNoEffect() {
    run(10);
    for (int tick = 0; tick < 50; tick++) {
      gained[0] += TICK.toNanos();
      skews[0] = skews[0].plus(TICK);
      run(1);
    }

    assertAllRead(now);
    assertThat(clocks).allMatch(RingClock::isSettled);
  }

  @Test
  void aWrongClockThatStartsAloneDoesNotDragTheRing() {
    skews[0] = Duration.ofDays(1);
    clocks[0].adjust(MEMBERS);
    assertThat(clocks[0].isAgreed()).isFalse();
    clocks[0].save();
    start(0);
    run(20);

    assertAllRead(now);
  }

  @Test
  void noTimestampIsGivenAfterALeapUntilClientsHaveAskedAgain() {
    run(10);
    skews[0] = skews[1] = Duration.ofHours(1);
    run(2);
    assertAllRead(now.plus(skews[0]));

    run((int) StoreTime.MAX_AGE.dividedBy(TICK));
    assertThat(clocks).noneMatch(RingClock::isSettled);
    run(3);
    assertThat(clocks).allMatch(RingClock::isSettled);
  }

  @Test
  void clocksThatAreSetBackOnlySlowTheRing() {
    run(10);
    Arrays.fill(skews, Duration.ofMinutes(-1));
    run(500);

    assertThat(clocks[0].instant()).isBetween(now.minusMillis(11), now.minusMillis(3));
  }

  @Test
  void aRestartWithClocksSetBackGivesNoTimeThatWasGivenBefore() {
    run(10);
    Arrays.stream(clocks).forEach(RingClock::save);
    run(5);
    Instant lastGiven = now;
    Arrays.fill(skews, Duration.ofDays(-1));
    IntStream.range(0, 3).forEach(this::start);

    for (int tick = 0; tick < 20; tick++) {
      run(1);
      assertThat(clocks)
          .allMatch(clock -> !clock.isSettled() || clock.instant().isAfter(lastGiven));
    }
    assertThat(clocks).allMatch(RingClock::isSettled);
  }

  @Test
  void aCleanRestartDoesNotWait() {
    run(10);
    Arrays.stream(clocks).forEach(RingClock::saveLast);
    IntStream.range(0, 3).forEach(this::start);
    run(1);

    assertThat(clocks).allMatch(RingClock::isSettled);
  }

  private void start(int node) {
    clocks[node] =
        new RingClock(() -> now.plus(skews[node]), () -> nanos + gained[node], stores.get(node));
  }

  private void run(int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
      now = now.plus(TICK);
      nanos += TICK.toNanos();
      for (int node = 0; node < 3; node++) {
        for (int other : List.of((node + 1) % 3, (node + 2) % 3)) {
          clocks[node].hear(MEMBERS.get(other), clocks[other].read(), nanos + gained[node]);
          clocks[node].adjust(MEMBERS);
        }
      }
    }
  }

  private void assertAllRead(Instant time) {
    assertThat(clocks).extracting(RingClock::instant).containsOnly(time);
  }
}
