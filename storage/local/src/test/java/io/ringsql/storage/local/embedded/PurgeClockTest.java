package io.ringsql.storage.local.embedded;

import static io.ringsql.storage.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Store;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.local.disk.FolderKind;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.schema.Table;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class PurgeClockTest {
  private static final Instant START = Instant.parse("2020-01-01T00:00:00Z");
  private static final Duration HOUR = Duration.ofHours(1);

  @TempDir Path folder;

  @Test
  void rowOutlivesARunUnderAClockThatIsAYearAhead() throws InterruptedException {
    Table table;
    try (Store store = openAt(START)) {
      Sandbox box = new Sandbox(store);
      table = box.createEvents();
      box.write(Sandbox.put(table, true, START.toEpochMilli() * 1000, 3600, "k", 1));
    }
    SharedFolder ahead = SharedFolder.acquire(folder, Clock.fixed(day(365), ZoneOffset.UTC));
    try {
      // The place of a pass is first stored when it ends.
      await(() -> !ahead.data().metadata("purge").isEmpty());
    } finally {
      ahead.release();
    }
    try (Store store = openAt(START.plusSeconds(60))) {
      assertThat(new Sandbox(store).readAll(table)).hasSize(1);
    }
  }

  @Test
  void leapWhileRunningCountsOnlyAsTheTimeThatPassed() {
    try (LocalData data = LocalData.open(folder, FolderKind.EMBEDDED)) {
      PurgeClock clock = new PurgeClock(data);
      clock.read(START, 0);

      assertThat(clock.read(day(1), HOUR.toNanos())).isEqualTo(START.plus(HOUR));
      assertThat(clock.read(day(30), 2 * HOUR.toNanos())).isEqualTo(START.plusSeconds(7200));
      Instant back = START.plusSeconds(10_800);
      assertThat(clock.read(back, 3 * HOUR.toNanos())).isEqualTo(back);
    }
  }

  @Test
  void longPauseBetweenRunsIsBelievedAWeekLater() {
    assertThat(runAt(START)).isEqualTo(START);
    assertThat(runAt(day(1))).isEqualTo(day(1));
    for (int day = 100; day < 107; day++) {
      assertThat(runAt(day(day))).isEqualTo(day(1));
    }
    assertThat(runAt(day(107))).isEqualTo(day(107));
    assertThat(runAt(day(108))).isEqualTo(day(108));
  }

  @Test
  void clockThatCameBackIsNotBelievedWhenItLeapsAgain() {
    runAt(START);
    runAt(day(100));
    runAt(day(1));

    assertThat(runAt(day(110))).isEqualTo(day(1));
  }

  private Instant runAt(Instant now) {
    try (LocalData data = LocalData.open(folder, FolderKind.EMBEDDED)) {
      PurgeClock clock = new PurgeClock(data);
      Instant believed = clock.read(now, 0);
      clock.save();
      return believed;
    }
  }

  private Store openAt(Instant now) {
    return EmbeddedStore.open(folder, Clock.fixed(now, ZoneOffset.UTC));
  }

  private static Instant day(int number) {
    return START.plus(Duration.ofDays(number));
  }
}
