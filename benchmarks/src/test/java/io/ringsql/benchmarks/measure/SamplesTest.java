package io.ringsql.benchmarks.measure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SamplesTest {
  private final Samples samples = new Samples("any", Figure.Unit.PER_SECOND, true, 2);

  private void add(double value, double stolen) {
    samples.add(new Samples.Turn(value, WorkerPool.noLatencies(), stolen));
  }

  @Test
  void theLeastDisturbedTurnsCountEvenIfTheyAreSlower() {
    add(90, 0.3);
    add(10, 0);
    add(50, 0.1);
    assertThat(samples.figure().median()).isEqualTo(30);
    assertThat(samples.figure().disturbed()).isTrue();

    add(20, 0.05);
    assertThat(samples.figure().median()).isEqualTo(15);
    assertThat(samples.figure().disturbed()).isFalse();
  }

  @Test
  void stolenTimeIsAShareOfAllButTheGuestFields() {
    CoreTimes earlier = CoreTimes.parse("cpu  10 0 10 10 0 0 0 10 5 0");
    CoreTimes later = CoreTimes.parse("cpu  50 0 30 20 0 0 5 35 45 0");

    assertThat(later.shareStolenSince(earlier)).isEqualTo(0.25);
  }
}
