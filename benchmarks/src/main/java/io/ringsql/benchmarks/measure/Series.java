package io.ringsql.benchmarks.measure;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value for each round, in the order of the rounds. */
final class Series {
  private static final int MIN_ROUNDS_FOR_TREND = 6;
  private static final double TOLERATED_RISE = 1.05;

  private final List<Double> values = new ArrayList<>();

  void add(double value) {
    values.add(value);
  }

  double median() {
    return medianOf(values);
  }

  /** The distance between the quartiles, as a share of the median. One round has none. */
  @Nullable Double spread() {
    return values.size() < 2 ? null : (quantile(values, 0.75) - quantile(values, 0.25)) / median();
  }

  /** Whether the last third of the rounds is hardly above the third before it. */
  boolean hasLevelledOff() {
    int size = values.size();
    int third = size / 3;
    return size >= MIN_ROUNDS_FOR_TREND
        && medianOf(values.subList(size - third, size))
            <= TOLERATED_RISE * medianOf(values.subList(size - 2 * third, size - third));
  }

  private static double medianOf(List<Double> values) {
    return quantile(values, 0.5);
  }

  private static double quantile(List<Double> values, double share) {
    List<Double> sorted = values.stream().sorted().toList();
    double position = share * (sorted.size() - 1);
    double below = sorted.get((int) position);
    double above = sorted.get((int) Math.ceil(position));
    return below + (above - below) * (position % 1);
  }
}
