package io.ringsql.adapter.plan;

import io.ringsql.adapter.plan.explain.Explanation;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.summary.SummaryUse;
import io.ringsql.storage.security.Rights;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * A query as the planner leaves it. It is immutable, and holds no verdict of the guard.
 *
 * @param signature has a parameter for each argument of the statement's shape
 * @param algebra what {@code root} was lowered from, which has the names that EXPLAIN shows
 * @param reads every table access, those of subqueries included
 * @param summaries those that it reads in place of what the query names
 * @param usesHiddenQuery whether it was planned for a user who may not see one of its views'
 *     queries
 * @param replanning null if the sizes of its tables cannot give a better plan
 */
public record PlannedQuery(
    Signature signature,
    PlanNode root,
    RelNode algebra,
    List<BoundRead> reads,
    int variableCount,
    List<SummaryUse> summaries,
    boolean usesHiddenQuery,
    @Nullable Replanning replanning,
    long heapBytes) {
  /** With {@code analyzed}, the execution has run, and each read shows what it cost. */
  public List<String> explain(Execution execution, boolean analyzed) {
    Rights rights = execution.reads().rights();
    List<String> steps =
        isOpenTo(rights)
            ? Explanation.of(algebra, execution, analyzed)
            : List.of("The plan is not shown, since it reads what this user may not");
    return Stream.concat(
            summaries.stream().map(use -> use.notice(execution.zone(), rights)), steps.stream())
        .toList();
  }

  /** Says whether a user may know of every table and view that the plan reads. */
  public boolean isOpenTo(Rights rights) {
    return !usesHiddenQuery
        && reads.stream().allMatch(each -> rights.mayInspect(each.read().table()));
  }
}
