package io.ringsql.adapter.analyze;

import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptSchema;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** Builds plans without changing what their expressions compute. */
final class RingRelBuilder extends RelBuilder {
  /** Calcite's simplifier compares and casts by its own rules, so it stays off. */
  private static final RelBuilder.Config CONFIG =
      RelBuilder.Config.DEFAULT.withSimplify(false).withSimplifyValues(false);

  RingRelBuilder(RelOptCluster cluster, @Nullable RelOptSchema schema) {
    super(Contexts.of(CONFIG), cluster, schema);
  }

  /** Merging with the projection below would repeat a call such as UUID() for each use of it. */
  @Override
  public RelBuilder project(
      Iterable<? extends RexNode> nodes,
      Iterable<? extends @Nullable String> names,
      boolean force,
      Iterable<CorrelationId> variables) {
    if (peek() instanceof Project below
        && !below.getProjects().stream().allMatch(RexUtil::isDeterministic)) {
      RelBuilder unmerging = transform(config -> config.withBloat(-1));
      return push(unmerging.push(build()).project(nodes, names, force, variables).build());
    }
    return super.project(nodes, names, force, variables);
  }
}
