package io.ringsql.benchmarks.report;

import io.ringsql.benchmarks.measure.Figure;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One benchmark's figures. Without a goal, they are only reported. */
public record BenchmarkResult(
    String store, String work, Figure subject, Figure baseline, @Nullable RatioGoal goal) {

  String ratio() {
    return goal == null ? "" : Figure.threeDigits(goal.ratioOf(subject, baseline));
  }

  String verdict() {
    return goal == null ? "" : goal.isMetBy(subject, baseline) ? "met" : "missed";
  }

  /** The median, its spread, and the p99 if there is one. */
  static String describe(Figure figure) {
    StringBuilder text = new StringBuilder(figure.unit().format(figure.median()));
    if (figure.spread() != null) {
      text.append(String.format(Locale.ROOT, " ±%.0f%%", 100 * figure.spread() / 2));
    }
    if (!figure.steady()) {
      text.append(" †");
    }
    if (figure.disturbed()) {
      text.append(" ‡");
    }
    if (figure.p99() != null) {
      text.append(", p99 ").append(Figure.Unit.SECONDS.format(figure.p99()));
    }
    return text.toString();
  }

  @Override
  public String toString() {
    String figures =
        "%s: %s%n    %s: %s%n    %s: %s"
            .formatted(
                store,
                work,
                subject.name(),
                describe(subject),
                baseline.name(),
                describe(baseline));
    return goal == null
        ? figures
        : "%s%n    ratio %s, goal %s: %s".formatted(figures, ratio(), goal, verdict());
  }
}
