package io.ringsql.benchmarks.data;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The number of flights and their total delay, by destination. */
public final class Totals {
  private final Map<String, Total> byDestination = new HashMap<>();

  private static final class Total {
    long flights;
    long delay;
  }

  public void add(String destination, long flights, long delay) {
    Total total = byDestination.computeIfAbsent(destination, unused -> new Total());
    total.flights += flights;
    total.delay += delay;
  }

  public void addAll(Totals other) {
    other.byDestination.forEach(
        (destination, total) -> add(destination, total.flights, total.delay));
  }

  public Map<String, List<Long>> asAnswer() {
    Map<String, List<Long>> answer = new HashMap<>();
    byDestination.forEach(
        (destination, total) -> answer.put(destination, List.of(total.flights, total.delay)));
    return answer;
  }

  long flights() {
    return byDestination.values().stream().mapToLong(total -> total.flights).sum();
  }

  long delay() {
    return byDestination.values().stream().mapToLong(total -> total.delay).sum();
  }

  long flightsTo(String destination) {
    Total total = byDestination.get(destination);
    return total == null ? 0 : total.flights;
  }
}
