package io.ringsql.benchmarks.report;

import static io.ringsql.benchmarks.measure.Figure.Unit.PER_SECOND;
import static io.ringsql.benchmarks.measure.Figure.Unit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.benchmarks.measure.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ReportTest {
  private static final Figure QUICK =
      new Figure("quick", PER_SECOND, 30_000, 0.1, 0.002, true, false);
  private static final Figure SLOW =
      new Figure("slow", PER_SECOND, 10_000, 0.04, 0.001, false, false);
  private static final Figure SHORT = Figure.once("short", SECONDS, 0.25);
  private static final Figure LONG = Figure.once("long", SECONDS, 2);

  @Test
  void aHigherRateAndAShorterTimeAreBothFaster() {
    assertThat(judge(QUICK, SLOW, RatioGoal.timesAsFast(3))).isEqualTo("3 met");
    assertThat(judge(SLOW, QUICK, RatioGoal.timesAsFast(0.95))).isEqualTo("0.333 missed");
    assertThat(judge(SHORT, LONG, RatioGoal.timesAsFast(8))).isEqualTo("8 met");
    assertThat(judge(LONG, SHORT, RatioGoal.timesAsFast(1))).isEqualTo("0.125 missed");
  }

  @Test
  void aCostMustStayBelowItsGoal() {
    assertThat(judge(LONG, SHORT, RatioGoal.atMostTimesTheCost(12))).isEqualTo("8 met");
    assertThat(judge(SLOW, QUICK, RatioGoal.atMostTimesTheCost(1.5))).isEqualTo("3 missed");
  }

  @Test
  void speedDoesNotMakeUpForAHigherP99() {
    assertThat(judge(QUICK, SLOW, RatioGoal.timesAsFastWithLowerP99(2))).isEqualTo("3 missed");
    assertThat(judge(SLOW, QUICK, RatioGoal.timesAsFastWithLowerP99(0.3))).isEqualTo("0.333 met");
  }

  @Test
  void groupsThatRanApartShareOneTable(@TempDir Path folder) throws IOException {
    List<String> groups = List.of("first", "second");
    BenchmarkResult times = new BenchmarkResult("B", "Load", SHORT, LONG, null);
    BenchmarkResult rates =
        new BenchmarkResult("A", "Reads", QUICK, SLOW, RatioGoal.timesAsFastWithLowerP99(2));
    new Report(folder, groups)
        .save("second", new GroupReport("Monday", List.of(times), List.of("Failed")));
    Report report = new Report(folder, groups);
    report.save("first", new GroupReport("Tuesday", List.of(rates), List.of()));

    assertThat(Files.readAllLines(report.table()))
        .containsSubsequence(
            "| A | Reads | 30,000/s ±5%, p99 2 ms | slow: 10,000/s ±2% †, p99 1 ms | 3 | ≥ 2, lower p99 | missed |",
            "| B | Load | 250 ms | long: 2 s |  |  |  |",
            "- `first`: Tuesday",
            "- `second`: Monday",
            "  - Failed");
  }

  private static String judge(Figure subject, Figure baseline, RatioGoal goal) {
    BenchmarkResult result = new BenchmarkResult("store", "work", subject, baseline, goal);
    return result.ratio() + " " + result.verdict();
  }
}
