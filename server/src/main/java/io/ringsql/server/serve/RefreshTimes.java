package io.ringsql.server.serve;

import com.google.common.collect.Comparators;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryState;
import java.time.Duration;
import java.time.Instant;

/** When a summary needs work, by its state in the schema, so that all servers agree. */
final class RefreshTimes {
  private static final Duration MAX_RETRY_WAIT = Duration.ofMinutes(10);
  private static final Duration MIN_PATIENCE = Duration.ofSeconds(10);
  private static final Duration FIRST_PATIENCE = Duration.ofMinutes(10);
  private static final Duration RETIRED_FOR = Duration.ofMinutes(5);

  private RefreshTimes() {}

  static boolean isDue(Summary summary, Instant now) {
    Duration every = summary.refreshEvery();
    SummaryState state = summary.state();
    return every != null
        && (state.contents() == null || hasPassed(every, state.contents().lastFull().began(), now))
        && (state.failure() == null
            || hasPassed(Comparators.min(every, MAX_RETRY_WAIT), state.failure().time(), now))
        && state.building().stream()
            .allMatch(each -> hasPassed(patience(state), each.began(), now));
  }

  static boolean hasRetiredLongEnough(Summary summary, Instant now) {
    SummaryState state = summary.state();
    return state.retired() != null
        && state.contents() != null
        && hasPassed(RETIRED_FOR, state.contents().refreshed(), now);
  }

  /**
   * Returns how long a refresh may take before it is taken for killed. A mistake only costs work,
   * since the first to finish wins. It doubles with each unfinished one, so that few pile up.
   */
  private static Duration patience(SummaryState state) {
    Duration first = FIRST_PATIENCE;
    if (state.contents() != null) {
      SummaryState.FullRefresh last = state.contents().lastFull();
      first =
          Comparators.max(
              MIN_PATIENCE, Duration.between(last.began(), last.ended()).multipliedBy(3));
    }
    return first.multipliedBy(1L << Math.min(state.building().size() - 1, 16));
  }

  /** A time that a wrong clock has put in the future must not hold up the schedule. */
  private static boolean hasPassed(Duration length, Instant since, Instant now) {
    return !now.isBefore(since.plus(length)) || since.isAfter(now.plus(Summary.MAX_SKEW));
  }
}
