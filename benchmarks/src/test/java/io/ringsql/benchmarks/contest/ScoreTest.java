package io.ringsql.benchmarks.contest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScoreTest {
  private final Score score = new Score("any", Figure.Unit.PER_SECOND, true, 2);

  private void add(double value, double stolen) {
    score.add(new Score.Turn(value, Team.noLatencies(), stolen));
  }

  @Test
  void theLeastDisturbedTurnsCountEvenIfTheyAreSlower() {
    add(90, 0.3);
    add(10, 0);
    add(50, 0.1);
    assertThat(score.figure().median()).isEqualTo(30);
    assertThat(score.figure().disturbed()).isTrue();

    add(20, 0.05);
    assertThat(score.figure().median()).isEqualTo(15);
    assertThat(score.figure().disturbed()).isFalse();
  }

  @Test
  void stolenTimeIsAShareOfAllButTheGuestFields() {
    CoreTimes earlier = CoreTimes.parse("cpu  10 0 10 10 0 0 0 10 5 0");
    CoreTimes later = CoreTimes.parse("cpu  50 0 30 20 0 0 5 35 45 0");

    assertThat(later.shareStolenSince(earlier)).isEqualTo(0.25);
  }
}
