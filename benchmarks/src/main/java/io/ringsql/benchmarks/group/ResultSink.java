package io.ringsql.benchmarks.group;

import io.ringsql.benchmarks.measure.Harness.Outcome;
import io.ringsql.benchmarks.report.RatioGoal;
import org.jspecify.annotations.Nullable;

/** Takes a group's results as they come, so that a later failure loses none of them. */
public interface ResultSink {
  void add(String work, @Nullable RatioGoal goal, Outcome outcome) throws Exception;

  void skipForWantOfTrino(String work) throws Exception;
}
