package io.ringsql.server.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryState;
import io.ringsql.storage.schema.Table;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

final class RefreshTimesTest {
  private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
  private static final SummaryState.Generation CURRENT =
      new SummaryState.Generation(1, 1, 1, START);

  /** The refresh took 20 seconds. */
  private static final SummaryState.Contents CONTENTS =
      new SummaryState.Contents(
          0, START, null, at(20), new SummaryState.FullRefresh(1, START, at(20)));

  @Test
  void aRefreshIsDueAnIntervalAfterTheLastBegan() {
    assertDueFrom(3600, summary(List.of(), null));
  }

  @Test
  void aRefreshThatIsUnderWayGetsThreeTimesAsLongAsTheLastTook() {
    SummaryState.Generation begun = new SummaryState.Generation(2, 2, 2, at(4000));
    assertDueFrom(4060, summary(List.of(begun), null));
    assertDueFrom(4120, summary(List.of(begun, begun), null));
  }

  @Test
  void aFailedRefreshIsTriedAgainWithinTenMinutes() {
    assertDueFrom(4600, summary(List.of(), new SummaryState.Failure(at(4000), "failed")));
  }

  @Test
  void aRefreshInTheFutureHoldsNothingUp() {
    assertThat(RefreshTimes.isDue(summary(List.of(), null), at(-60))).isTrue();
  }

  private static void assertDueFrom(int second, Summary summary) {
    assertThat(RefreshTimes.isDue(summary, at(second - 1))).isFalse();
    assertThat(RefreshTimes.isDue(summary, at(second))).isTrue();
  }

  private static Summary summary(
      List<SummaryState.Generation> building, SummaryState.Failure failure) {
    SavedView query = new SavedView("ks", "s", "SELECT 1", List.of(), List.of());
    return Summary.of(
            query,
            Table.builder("ks", "s").hiddenKey().build(),
            ZoneOffset.UTC,
            Duration.ofHours(1),
            null,
            false)
        .with(new SummaryState(2, CURRENT, CONTENTS, building, null, failure));
  }

  private static Instant at(int second) {
    return START.plusSeconds(second);
  }
}
