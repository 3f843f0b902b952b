package io.ringsql.benchmarks.tpch;

import static java.util.stream.Collectors.joining;

import io.ringsql.benchmarks.measure.Figure;
import io.ringsql.benchmarks.measure.Figure.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One system's time for each query. Queries are numbered from 1. */
public record QueryTimes(String name, List<Double> seconds) {
  /** Takes each query's shortest time, once all the answers have been checked. */
  public static QueryTimes bestOf(String name, List<Pass> passes, Pass right) {
    List<Double> best = new ArrayList<>(passes.get(0).seconds());
    for (Pass pass : passes) {
      pass.check(name, right);
      for (int i = 0; i < best.size(); i++) {
        best.set(i, Math.min(best.get(i), pass.seconds().get(i)));
      }
    }
    return new QueryTimes(name, best);
  }

  public Figure of(int query) {
    return Figure.once(name, Unit.SECONDS, seconds.get(query - 1));
  }

  public Figure geometricMean() {
    double meanLog = seconds.stream().mapToDouble(Math::log).average().orElseThrow();
    return Figure.once(name, Unit.SECONDS, Math.exp(meanLog));
  }

  /** Returns the query that takes the greatest multiple of the other's time. */
  public int worstAgainst(QueryTimes other) {
    return IntStream.rangeClosed(1, seconds.size())
        .boxed()
        .max(Comparator.comparingDouble(query -> of(query).costOver(other.of(query))))
        .orElseThrow();
  }

  /** Returns the lines of a Markdown table, in milliseconds. */
  public static List<String> table(List<QueryTimes> columns) {
    List<String> lines = new ArrayList<>();
    lines.add(row("query", columns, QueryTimes::name));
    lines.add(row("---", columns, times -> "---:"));
    IntStream.rangeClosed(1, columns.get(0).seconds.size())
        .mapToObj(query -> row("" + query, columns, times -> millis(times.of(query))))
        .forEach(lines::add);
    lines.add(row("geometric mean", columns, times -> millis(times.geometricMean())));
    return lines;
  }

  private static String row(
      String label, List<QueryTimes> columns, Function<QueryTimes, String> cell) {
    return columns.stream().map(cell).collect(joining(" | ", "| " + label + " | ", " |"));
  }

  private static String millis(Figure time) {
    return Figure.threeDigits(1000 * time.median());
  }
}
