package io.ringsql.benchmarks.measure;

import io.ringsql.benchmarks.measure.Figure.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/**
 * One candidate's measurements, one for each round. The rounds that count are those in which the
 * virtual machine's host stole the least CPU time, whatever they measured.
 */
final class Samples {
  private static final int MIN_OPERATIONS_FOR_P99 = 100;
  private static final double MAX_STOLEN_SHARE = 0.05;

  /** What a turn measured, and the share of the cores' time that was stolen from it. */
  record Turn(double value, Histogram latencies, double stolen) {
    boolean isUndisturbed() {
      return stolen <= MAX_STOLEN_SHARE;
    }

    @Override
    public String toString() {
      return Figure.threeDigits(value)
          + (isUndisturbed() ? "" : String.format(Locale.ROOT, " (%.0f%% stolen)", 100 * stolen));
    }
  }

  private final String name;
  private final Unit unit;
  private final boolean steady;
  private final int wanted;
  private final List<Turn> turns = new ArrayList<>();

  Samples(String name, Unit unit, boolean steady, int wanted) {
    this.name = name;
    this.unit = unit;
    this.steady = steady;
    this.wanted = wanted;
  }

  void add(Turn turn) {
    turns.add(turn);
  }

  /** Says whether it has as many undisturbed turns as are wanted. */
  boolean isComplete() {
    return turns.stream().filter(Turn::isUndisturbed).count() >= wanted;
  }

  Figure figure() {
    Series values = new Series();
    Histogram latencies = WorkerPool.noLatencies();
    for (Turn turn :
        turns.stream().sorted(Comparator.comparingDouble(Turn::stolen)).limit(wanted).toList()) {
      values.add(turn.value());
      latencies.add(turn.latencies());
    }
    Double p99 =
        latencies.getTotalCount() < MIN_OPERATIONS_FOR_P99
            ? null
            : latencies.getValueAtPercentile(99) / 1e9;
    return new Figure(name, unit, values.median(), values.spread(), p99, steady, !isComplete());
  }

  @Override
  public String toString() {
    return name + ", " + unit + ": " + turns;
  }
}
