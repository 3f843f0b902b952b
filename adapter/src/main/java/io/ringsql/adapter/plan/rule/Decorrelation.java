package io.ringsql.adapter.plan.rule;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.Trees;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;

/**
 * Turns every subquery that it can into a join, for {@link SizedJoinPlanner} to place. A join can
 * still look up its rows where the outer ones are few. Where they are many, it can read its table
 * once, filtered by their keys, and need not fit in memory.
 */
final class Decorrelation {
  private Decorrelation() {}

  /** Leaves a correlated query as {@link SemiJoins} does, since it runs for every outer row. */
  static RelNode convert(RelNode query) {
    return Decorrelated.isCorrelated(query) ? query : within(query);
  }

  private static RelNode within(RelNode rel) {
    if (rel instanceof Sort sort && sort.fetch != null && sort.getInput() instanceof Project list) {
      // Its subqueries will run only for the rows that are returned.
      return Trees.mapInputs(sort, any -> Trees.mapInputs(list, Decorrelation::within));
    }
    RelNode node = Trees.mapInputs(rel, Decorrelation::within);
    if (Trees.subqueries(node).isEmpty() || Decorrelated.isCorrelated(node)) {
      return node;
    } else if (node instanceof Filter filter) {
      return ofFilter(filter);
    } else if (node instanceof Project project) {
      ValueJoins values = new ValueJoins(project.getInput(), Decorrelation::within);
      List<RexNode> fields = values.apply(project.getProjects());
      return project.copy(project.getTraitSet(), values.joined(), fields, project.getRowType());
    }
    return node;
  }

  private static RelNode ofFilter(Filter filter) {
    RexBuilder rexBuilder = filter.getCluster().getRexBuilder();
    Map<Boolean, List<RexNode>> bySubquery =
        RelOptUtil.conjunctions(filter.getCondition()).stream()
            .collect(
                Collectors.partitioningBy(
                    each -> Trees.contains(each, RexSubQuery.class::isInstance)));
    SemiJoins semiJoins =
        new SemiJoins(
            Rewrite.filtered(filter.getInput(), requireNonNull(bySubquery.get(false))),
            true,
            Decorrelation::within);
    List<RexNode> left = semiJoins.convert(requireNonNull(bySubquery.get(true)));
    if (left.isEmpty()) {
      return semiJoins.joined();
    }
    ValueJoins values = new ValueJoins(semiJoins.joined(), Decorrelation::within);
    RexNode condition = values.apply(RexUtil.composeConjunction(rexBuilder, left));
    return Trees.project(
        filter.copy(filter.getTraitSet(), values.joined(), condition),
        List.copyOf(rexBuilder.identityProjects(filter.getRowType())),
        filter.getRowType().getFieldNames());
  }
}
