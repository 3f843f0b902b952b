package io.ringsql.benchmarks.group;

import io.ringsql.benchmarks.contest.Referee.Outcome;
import io.ringsql.benchmarks.report.RatioGoal;
import org.jspecify.annotations.Nullable;

/** Takes a group's results as they come, so that a later failure loses none of them. */
public interface Scoreboard {
  void post(String work, @Nullable RatioGoal goal, Outcome outcome) throws Exception;

  void skipForWantOfTrino(String work) throws Exception;
}
