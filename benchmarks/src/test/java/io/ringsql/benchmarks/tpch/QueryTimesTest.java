package io.ringsql.benchmarks.tpch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class QueryTimesTest {
  private static final Answer RIGHT = answer("a", new BigDecimal("56586554400.73"));

  @Test
  void exactNumbersMustBeEqual() {
    assertThat(RIGHT.difference(answer("a", new BigDecimal("56586554400.7300")))).isEmpty();
    assertThat(RIGHT.difference(answer("a", new BigDecimal("56586554400.74")))).isPresent();
  }

  @Test
  void aDoubleMayDifferInItsLastDigits() {
    assertThat(answer(1 / 3.0).difference(answer(new BigDecimal("0.333333333333")))).isEmpty();
    assertThat(answer(1 / 3.0).difference(answer(new BigDecimal("0.333333")))).isPresent();
    assertThat(answer(1 / 3.0).difference(answer(Double.NaN))).isPresent();
  }

  @Test
  void textColumnsAndRowsMustAllMatch() {
    assertThat(answer("a").difference(answer("a "))).isPresent();
    assertThat(RIGHT.difference(answer("a"))).isPresent();
    assertThat(RIGHT.difference(new Answer(List.of()))).contains("0 rows, and not 1");
  }

  @Test
  void eachQueryHasItsBestTime() {
    QueryTimes times =
        QueryTimes.bestOf("ours", List.of(pass(RIGHT, 2, 9), pass(RIGHT, 3, 8)), pass(RIGHT, 1, 1));

    assertThat(times.seconds()).containsExactly(2.0, 8.0);
    assertThat(times.geometricMean().median()).isCloseTo(4, within(1e-9));
    assertThat(times.worstAgainst(new QueryTimes("peer", List.of(1.0, 5.0)))).isEqualTo(1);
    assertThat(QueryTimes.table(List.of(times)))
        .endsWith("| 1 | 2,000 |", "| 2 | 8,000 |", "| geometric mean | 4,000 |");
  }

  @Test
  void aWrongAnswerInASlowerPassStillFails() {
    List<Pass> passes = List.of(pass(RIGHT, 1, 1), pass(answer("b"), 2, 2));

    assertThatThrownBy(() -> QueryTimes.bestOf("ours", passes, passes.get(0)))
        .hasMessageStartingWith("ours answered query 2 with [b] in row 1");
  }

  private static Pass pass(Answer second, double... seconds) {
    return new Pass(List.of(RIGHT, second), List.of(seconds[0], seconds[1]));
  }

  private static Answer answer(Object... row) {
    return new Answer(List.of(Stream.of(row).toList()));
  }
}
