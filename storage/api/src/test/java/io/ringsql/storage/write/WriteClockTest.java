package io.ringsql.storage.write;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class WriteClockTest {
  private static final long AHEAD = 60_000_000;
  private static final long NOTHING_SEEN = Long.MIN_VALUE;

  private Instant now = Instant.EPOCH;
  private final WriteClock clock = new WriteClock(() -> now);

  @Test
  void timestampsRiseWhileTheClockStands() {
    now = Instant.ofEpochSecond(2, 5000);

    assertThat(List.of(clock.next(), clock.next())).containsExactly(2_000_005L, 2_000_006L);
  }

  @Test
  void aRowThatIsAheadRaisesOnlyItsOwnTimestamps() {
    assertThat(stamp(row("t", 1), AHEAD)).isEqualTo(AHEAD + 1);

    assertThat(stamp(row("t", 1), NOTHING_SEEN)).isEqualTo(AHEAD + 2);
    assertThat(stamp(row("t", 2), NOTHING_SEEN)).isEqualTo(2);
    assertThat(stamp(row("u", 1), NOTHING_SEEN)).isEqualTo(3);
  }

  @Test
  void pastTheBoundRowsKeepTheirOrderAndOtherTablesTheirTime() {
    IntStream.rangeClosed(0, RowFloors.MAX_ROWS).forEach(k -> stamp(row("t", k), AHEAD));

    assertThat(stamp(row("t", RowFloors.MAX_ROWS), NOTHING_SEEN)).isGreaterThan(AHEAD + 1);
    assertThat(stamp(row("u", 1), NOTHING_SEEN)).isLessThan(AHEAD);

    // Floors that have passed make room.
    now = now.plusSeconds(61);
    stamp(row("t", -1), 2 * AHEAD);
    assertThat(stamp(row("t", -2), NOTHING_SEEN)).isLessThan(2 * AHEAD);
  }

  @Test
  void aFloorThatPassesStillHoldsForAStatementThatBeganBefore() {
    stamp(row("t", 1), AHEAD);
    long began = clock.next();
    now = now.plusSeconds(61);
    stamp(row("t", 2), 2 * AHEAD);

    assertThat(clock.stamp(row("t", 1), began, NOTHING_SEEN)).isGreaterThan(AHEAD + 1);
  }

  @Test
  void aRowThatIsTooFarAheadIsRefused() {
    assertFails(SqlState.INVALID_ARGUMENT, () -> stamp(row("t", 1), Long.MAX_VALUE))
        .hasMessageContaining("A row of s.t");
  }

  @Test
  void tenMinutesAheadIsTheMost() {
    WriteClock.checkNotAhead(600_000_000, Instant.EPOCH);

    assertFails(
        SqlState.INVALID_ARGUMENT, () -> WriteClock.checkNotAhead(600_000_001, Instant.EPOCH));
  }

  private long stamp(RowId row, long seen) {
    return clock.stamp(row, clock.next(), seen);
  }

  private static RowId row(String name, int key) {
    Table table = Table.builder("s", name).column("k", ScalarType.INT).partitionKey("k").build();
    return new RowId(table, PartitionKey.of(table, List.of(key)), List.of());
  }
}
