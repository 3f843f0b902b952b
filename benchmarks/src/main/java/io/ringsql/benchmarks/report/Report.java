package io.ringsql.benchmarks.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ringsql.benchmarks.measure.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A folder with each group's latest run, and the table and chart of them all.
 *
 * @param groups their names, in the order of the table
 */
public record Report(Path folder, List<String> groups) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Replaces a group's run, and makes the table and the chart anew. */
  public void save(String group, GroupReport run) throws IOException {
    JSON.writerWithDefaultPrettyPrinter().writeValue(fileOf(group).toFile(), run);
    Map<String, GroupReport> runs = new LinkedHashMap<>();
    for (String name : groups) {
      if (Files.exists(fileOf(name))) {
        runs.put(name, JSON.readValue(fileOf(name).toFile(), GroupReport.class));
      }
    }
    List<BenchmarkResult> results =
        runs.values().stream().flatMap(it -> it.results().stream()).toList();
    Files.write(
        table(), Stream.concat(rows(results).stream(), notes(runs, results).stream()).toList());
    Files.writeString(folder.resolve("performance.svg"), Chart.of(results));
  }

  public void saveDetails(String group, List<String> lines) throws IOException {
    Files.write(folder.resolve(group + ".md"), lines);
  }

  public Path table() {
    return folder.resolve("results.md");
  }

  private Path fileOf(String group) {
    return folder.resolve(group + ".json");
  }

  private static List<String> rows(List<BenchmarkResult> results) {
    List<String> lines = new ArrayList<>();
    lines.add("| RingSQL on | work | measured | against | ratio | goal | |");
    lines.add("| --- | --- | --- | --- | ---: | --- | --- |");
    for (BenchmarkResult result : results) {
      lines.add(
          "| %s | %s | %s | %s: %s | %s | %s | %s |"
              .formatted(
                  result.store(),
                  result.work(),
                  BenchmarkResult.describe(result.subject()),
                  result.baseline().name(),
                  BenchmarkResult.describe(result.baseline()),
                  result.ratio(),
                  Objects.toString(result.goal(), ""),
                  result.verdict()));
    }
    return lines;
  }

  private static List<String> notes(Map<String, GroupReport> runs, List<BenchmarkResult> results) {
    List<String> lines = new ArrayList<>(List.of(""));
    List<Figure> figures =
        results.stream().flatMap(result -> Stream.of(result.subject(), result.baseline())).toList();
    if (!figures.stream().allMatch(Figure::steady)) {
      lines.addAll(List.of("† It had not levelled off when its warm-up ended.", ""));
    }
    if (figures.stream().anyMatch(Figure::disturbed)) {
      lines.addAll(
          List.of("‡ The machine's host stole over 5% of the time of some rounds that count.", ""));
    }
    runs.forEach(
        (group, run) -> {
          lines.add("- `" + group + "`: " + run.conditions());
          run.gaps().forEach(gap -> lines.add("  - " + gap));
        });
    return lines;
  }
}
