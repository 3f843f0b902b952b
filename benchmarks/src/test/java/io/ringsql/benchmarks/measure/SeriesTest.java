package io.ringsql.benchmarks.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

final class SeriesTest {
  @Test
  void anOutlierMovesNeitherMedianNorSpread() {
    Series rounds = of(110, 1, 100, 5000, 90);

    assertThat(rounds.median()).isEqualTo(100);
    assertThat(rounds.spread()).isEqualTo(0.2);
  }

  @Test
  void anEvenNumberOfRoundsHasItsMedianBetweenTwo() {
    assertThat(of(4, 1, 2, 9).median()).isEqualTo(3);
  }

  @Test
  void oneRoundHasNoSpread() {
    assertThat(of(7).spread()).isNull();
  }

  @Test
  void levelsOffOnlyOnceItHasStoppedRising() {
    assertThat(of(10, 50, 99, 101, 100, 103).hasLevelledOff()).isTrue();
    assertThat(of(10, 50, 80, 90, 100, 103).hasLevelledOff()).isFalse();
    assertThat(of(100, 100, 100).hasLevelledOff()).as("too few rounds to tell").isFalse();
  }

  private static Series of(double... values) {
    Series series = new Series();
    DoubleStream.of(values).forEach(series::add);
    return series;
  }
}
