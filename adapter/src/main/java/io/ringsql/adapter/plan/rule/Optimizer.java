package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.Dialect;
import io.ringsql.adapter.analyze.algebra.ViewBarrier;
import io.ringsql.adapter.plan.estimate.Estimator;
import io.ringsql.adapter.session.settings.ScanTables;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.schema.Table;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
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
import org.jspecify.annotations.Nullable;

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
  private final @Nullable SizedJoinPlanner bySize;

  /**
   * Plans one statement.
   *
   * @param pushdown whether reads may be given anything to do
   * @param scanTables where a join must scan some table, these are preferred
   * @param argumentCount how many variables the statement's arguments take up
   * @param estimator null to plan by keys alone, as for tables that are small or of unknown size
   */
  public Optimizer(
      boolean pushdown, ScanTables scanTables, int argumentCount, @Nullable Estimator estimator) {
    this.pushdown = pushdown;
    this.variables = new Variables(argumentCount);
    UnaryOperator<RelNode> makeJoins =
        estimator == null ? SemiJoins::convert : Decorrelation::convert;
    this.subqueries =
        new SubqueryLifter(variables, pushdown ? makeJoins : query -> query, this::optimizeLifted);
    this.costs = new ReadCost(scanTables);
    Lookups lookups = new Lookups(costs, variables, Optimizer::pushFilters);
    this.joins = new JoinPlanner(costs, pushdown ? lookups : null);
    this.bySize =
        estimator == null
            ? null
            : new SizedJoinPlanner(new InputCosts(estimator, costs), lookups, joins);
  }

  public RelNode optimize(RelNode query) {
    return optimizeLifted(subqueries.lift(query));
  }

  /** Returns the tables of which a plan reads whole partitions, where sizes might advise slices. */
  public Set<Table> wholePartitions(RelNode optimized) {
    return new Slices(costs).wholePartitions(optimized);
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
    // A correlated subquery runs once for each outer row, which the sizes do not allow for.
    SizedJoinPlanner sized = CorrelatedFilters.isCorrelated(plan) ? null : bySize;
    ColumnPruning pruning = new ColumnPruning(plan.getCluster());
    plan = Equalities.follow(plan);
    if (sized == null) {
      plan = joins.plan(pruning.trim(EarlySemiJoins.sink(pushFilters(plan), costs)));
    } else {
      plan = pruning.trim(pushFilters(Disjunctions.split(run(plan, MOVE_FILTERS))));
      plan = sized.plan(new EagerAggregates(sized.costs().estimator()).push(plan));
    }
    plan = PartitionLimits.push(ViewBarrier.removeAll(plan));
    plan =
        run(
            plan,
            List.of(
                new MergeProjectsRule(),
                configured(ProjectRemoveRule.Config.DEFAULT),
                new SortIntoReadRule()));
    return PartialAggregates.push(
        LateSubqueries.raise(plan),
        (read, keys) -> sized == null || sized.costs().groupsWell(read, keys));
  }

  private static RelNode pushFilters(RelNode plan) {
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
