package io.ringsql.benchmarks.group;

import com.google.common.base.Throwables;
import io.ringsql.benchmarks.measure.Harness;
import io.ringsql.benchmarks.measure.Harness.Outcome;
import io.ringsql.benchmarks.report.BenchmarkResult;
import io.ringsql.benchmarks.report.GroupReport;
import io.ringsql.benchmarks.report.RatioGoal;
import io.ringsql.benchmarks.report.Report;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs one group, and prints and saves each result as it comes, so that a later failure loses none.
 */
public final class GroupRun {
  private final Group group;
  private String conditions;
  private final Report report;
  private final List<BenchmarkResult> results = new ArrayList<>();
  private final List<String> gaps = new ArrayList<>();
  private final long start = System.nanoTime();

  public GroupRun(Group group, String conditions, Report report) {
    this.group = group;
    this.conditions = conditions;
    this.report = report;
  }

  /**
   * Returns false if it failed, having stopped its servers so that the next group starts afresh.
   */
  public boolean run(SharedServers shared, Harness harness) throws IOException {
    print("Starting the group '" + group + "'");
    try {
      group.run(shared, harness, this);
      return true;
    } catch (Exception failure) {
      try {
        shared.clear();
      } catch (SQLException | RuntimeException e) {
        failure.addSuppressed(e);
      }
      System.err.print(Throwables.getStackTraceAsString(failure));
      noteGap("Failed before its end: " + failure.toString().lines().findFirst().orElseThrow());
      return false;
    }
  }

  void add(String work, @Nullable RatioGoal goal, Outcome outcome) throws IOException {
    BenchmarkResult result =
        new BenchmarkResult(group.title(), work, outcome.subject(), outcome.baseline(), goal);
    results.add(result);
    print(result.toString());
    save();
  }

  /** Names data of the group's own, beside the conditions of the whole run. */
  void describeData(String data) {
    conditions += "; " + data;
  }

  /** Replaces the group's own page, which has what is too long for the table of results. */
  void saveDetails(List<String> lines) throws IOException {
    report.saveDetails(group.toString(), lines);
  }

  void skipForWantOfTrino(String work) throws IOException {
    noteGap("Skipped without --trino: " + work);
  }

  private void noteGap(String gap) throws IOException {
    gaps.add(gap);
    print(gap);
    save();
  }

  private void save() throws IOException {
    report.save(group.toString(), new GroupReport(conditions, results, gaps));
  }

  private void print(String text) {
    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
    System.out.println("[" + seconds + " s] " + text);
  }
}
