package io.ringsql.testing.faults;

import io.ringsql.testing.faults.ClientOperation.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What happened in a run: statements, faults, and anything that should not have. Thread-safe. */
final class OperationHistory {
  private final long origin = System.nanoTime();
  private final List<ClientOperation> operations = new ArrayList<>();
  private final Map<String, Map<Outcome, Integer>> outcomes = new TreeMap<>();
  private final Map<String, Integer> events = new TreeMap<>();
  private final List<String> complaints = new ArrayList<>();

  long now() {
    return System.nanoTime() - origin;
  }

  Duration elapsed() {
    return Duration.ofNanos(now());
  }

  synchronized void add(String kind, ClientOperation operation) {
    operations.add(operation);
    outcomes
        .computeIfAbsent(kind, first -> new EnumMap<>(Outcome.class))
        .merge(operation.outcome(), 1, Integer::sum);
  }

  /** Prints a fault or an operator's step, and counts it for the summary. */
  synchronized void event(String kind, String detail) {
    events.merge(kind, 1, Integer::sum);
    note(kind + ": " + detail);
  }

  void note(String text) {
    System.out.printf(Locale.ROOT, "%7.2f s  %s%n", now() / 1e9, text);
  }

  synchronized void complain(String complaint) {
    complaints.add(complaint);
  }

  synchronized int events(String kind) {
    return events.getOrDefault(kind, 0);
  }

  synchronized int acknowledged(String kind) {
    return outcomes.getOrDefault(kind, Map.of()).getOrDefault(Outcome.ACKNOWLEDGED, 0);
  }

  synchronized List<ClientOperation> operations() {
    return List.copyOf(operations);
  }

  synchronized List<String> violations() {
    List<String> all = new ArrayList<>(Checker.violations(operations));
    all.addAll(complaints);
    return all;
  }

  synchronized void printSummary() {
    outcomes.forEach((kind, counts) -> System.out.printf("%-28s %s%n", kind, counts));
    events.forEach((kind, count) -> System.out.printf("%-28s %s%n", kind, count));
  }
}
