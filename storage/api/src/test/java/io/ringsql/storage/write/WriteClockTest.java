package io.ringsql.storage.write;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

final class WriteClockTest {
  @Test
  void timestampsRiseWhileTheClockStands() {
    WriteClock clock = new WriteClock(Clock.fixed(Instant.ofEpochSecond(2, 5000), ZoneOffset.UTC));

    assertThat(List.of(clock.next(), clock.next())).containsExactly(2_000_005L, 2_000_006L);
  }

  @Test
  void tenMinutesAheadIsTheMost() {
    WriteClock.checkNotAhead(600_000_000, Instant.EPOCH);

    assertFails(
        SqlState.INVALID_ARGUMENT, () -> WriteClock.checkNotAhead(600_000_001, Instant.EPOCH));
  }
}
