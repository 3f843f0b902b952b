package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.Dialect;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** A rule that looks at one node and its first input. */
abstract class Rewrite<R extends RelNode> extends RelOptRule {
  @SuppressWarnings("deprecation") // Its replacement needs a generated configuration class.
  Rewrite(Class<R> nodeClass) {
    super(operand(nodeClass, any()), Dialect.relBuilder(), null);
  }

  /** Returns what replaces {@code node}, or null to leave it. */
  abstract @Nullable RelNode rewrite(R node, RelNode input);

  @Override
  public final void onMatch(RelOptRuleCall call) {
    R node = call.rel(0);
    RelNode replacement = rewrite(node, inputOf(node));
    if (replacement != null) {
      call.transformTo(replacement);
    }
  }

  /** Returns a node's first input, without the planner's wrapper. */
  static RelNode inputOf(RelNode node) {
    return node.getInput(0).stripped();
  }

  static RelNode filtered(RelNode input, List<RexNode> conjuncts) {
    return conjuncts.isEmpty()
        ? input
        : LogicalFilter.create(
            input, RexUtil.composeConjunction(input.getCluster().getRexBuilder(), conjuncts));
  }
}
