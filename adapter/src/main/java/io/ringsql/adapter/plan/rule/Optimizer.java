package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.Dialect;
import io.ringsql.adapter.analyze.algebra.ViewBarrier;
import io.ringsql.adapter.session.settings.ScanTables;
import io.ringsql.adapter.type.runtime.PlanningThread;
import java.util.List;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.FilterJoinRule;
import org.apache.calcite.rel.rules.FilterMergeRule;
import org.apache.calcite.rel.rules.FilterSetOpTransposeRule;
import org.apache.calcite.rel.rules.ProjectRemoveRule;

/** Runs the rules and passes over one statement, in their order. */
public final class Optimizer {
  private static final List<RelOptRule> MOVE_FILTERS =
      List.of(
          configured(FilterMergeRule.Config.DEFAULT),
          configured(FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig.DEFAULT),
          configured(FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig.DEFAULT),
          configured(FilterSetOpTransposeRule.Config.DEFAULT),
          new FilterPastInputRule());

  private final boolean pushdown;
  private final Variables variables;
  private final SubqueryLifter subqueries;
  private final ReadCost costs;
  private final JoinPlanner joins;

  /**
   * Plans one statement.
   *
   * @param pushdown whether reads may be given anything to do
   * @param scanTables where a join must scan some table, these are preferred
   * @param argumentCount how many variables the statement's arguments take up
   */
  public Optimizer(boolean pushdown, ScanTables scanTables, int argumentCount) {
    this.pushdown = pushdown;
    this.variables = new Variables(argumentCount);
    this.subqueries =
        new SubqueryLifter(
            variables, pushdown ? SemiJoins::convert : query -> query, this::optimizeLifted);
    this.costs = new ReadCost(scanTables);
    this.joins =
        new JoinPlanner(costs, pushdown ? new Lookups(costs, variables, this::pushFilters) : null);
  }

  public RelNode optimize(RelNode query) {
    return optimizeLifted(subqueries.lift(query));
  }

  /** Returns how many variables an execution needs, for arguments and for other rows' values. */
  public int variableCount() {
    return variables.count();
  }

  private RelNode optimizeLifted(RelNode lifted) {
    RelNode plan = CellFunctions.select(lifted);
    plan = new CorrelatedFilters(pushdown, variables, costs).hash(plan);
    if (!pushdown) {
      return ViewBarrier.removeAll(joins.plan(run(plan, MOVE_FILTERS)));
    }
    plan = pushFilters(Equalities.follow(plan));
    plan = EarlySemiJoins.sink(plan, costs);
    plan = joins.plan(new ColumnPruning(plan.getCluster()).trim(plan));
    plan = PartitionLimits.push(ViewBarrier.removeAll(plan));
    plan =
        run(
            plan,
            List.of(
                new MergeProjectsRule(),
                configured(ProjectRemoveRule.Config.DEFAULT),
                new SortIntoReadRule()));
    return PartialAggregates.push(LateSubqueries.raise(plan));
  }

  private RelNode pushFilters(RelNode plan) {
    return run(run(plan, MOVE_FILTERS), List.of(new FilterIntoReadRule()));
  }

  private static RelNode run(RelNode plan, List<RelOptRule> rules) {
    HepProgram program =
        HepProgram.builder()
            .addMatchOrder(HepMatchOrder.DEPTH_FIRST)
            .addRuleCollection(rules)
            .build();
    // Equal subtrees must stay apart, since each gets its own limit and its own line in EXPLAIN.
    HepPlanner planner =
        new HepPlanner(program, null, true, null, RelOptCostImpl.FACTORY) {
          @Override
          public void checkCancel() {
            PlanningThread.checkpoint();
          }
        };
    planner.setRoot(plan);
    return planner.findBestExp();
  }

  private static RelOptRule configured(RelRule.Config rule) {
    return rule.withRelBuilderFactory(Dialect.relBuilder()).toRule();
  }
}
