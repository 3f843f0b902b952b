package io.ringsql.benchmarks.report;

import io.ringsql.benchmarks.measure.Figure;

/** What the ratio of two figures should be. */
public record RatioGoal(Kind kind, double ratio) {
  public enum Kind {
    /** The subject is at least so many times as fast. */
    FASTER,
    /** The same, and its p99 is lower. */
    FASTER_WITH_LOWER_P99,
    /** The subject takes at most so many times the time or memory. */
    COSTLIER
  }

  public static RatioGoal timesAsFast(double ratio) {
    return new RatioGoal(Kind.FASTER, ratio);
  }

  public static RatioGoal timesAsFastWithLowerP99(double ratio) {
    return new RatioGoal(Kind.FASTER_WITH_LOWER_P99, ratio);
  }

  public static RatioGoal atMostTimesTheCost(double ratio) {
    return new RatioGoal(Kind.COSTLIER, ratio);
  }

  double ratioOf(Figure subject, Figure baseline) {
    return kind == Kind.COSTLIER ? subject.costOver(baseline) : baseline.costOver(subject);
  }

  /** Is 1 if the ratio is just reached, and more if it is bettered. */
  double attainment(Figure subject, Figure baseline) {
    double measured = ratioOf(subject, baseline);
    return kind == Kind.COSTLIER ? ratio / measured : measured / ratio;
  }

  boolean isMetBy(Figure subject, Figure baseline) {
    boolean lowerP99 =
        subject.p99() != null && baseline.p99() != null && subject.p99() < baseline.p99();
    return attainment(subject, baseline) >= 1 && (lowerP99 || kind != Kind.FASTER_WITH_LOWER_P99);
  }

  @Override
  public String toString() {
    return (kind == Kind.COSTLIER ? "≤ " : "≥ ")
        + Figure.threeDigits(ratio)
        + (kind == Kind.FASTER_WITH_LOWER_P99 ? ", lower p99" : "");
  }
}
