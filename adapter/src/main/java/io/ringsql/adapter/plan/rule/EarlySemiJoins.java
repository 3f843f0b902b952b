package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Moves an IN or EXISTS that chooses rows of a scanned table below that table's inner joins. Above
 * them it would come too late, after every row had looked up the other tables.
 */
final class EarlySemiJoins {
  private EarlySemiJoins() {}

  static RelNode sink(RelNode plan, ReadCost costs) {
    return Trees.rewrite(
        plan,
        node -> node instanceof LogicalJoin join && join.isSemiJoin() ? sunk(join, costs) : node);
  }

  private static RelNode sunk(Join semi, ReadCost costs) {
    if (!(semi.getLeft() instanceof LogicalJoin inner)
        || inner.getJoinType() != JoinRelType.INNER) {
      return semi;
    }
    int width = inner.getRowType().getFieldCount();
    int split = inner.getLeft().getRowType().getFieldCount();
    ImmutableBitSet used = RelOptUtil.InputFinder.bits(semi.getCondition()).get(0, width);
    boolean testsScan =
        used.asList().stream()
            .flatMap(field -> Origin.of(inner, field).stream())
            .anyMatch(
                origin -> costs.mayScan(origin.read()) && ReadCost.isUnfiltered(origin.read()));
    int side = used.length() <= split ? 0 : 1;
    if (!testsScan || (side == 1 && used.nth(0) < split)) {
      return semi;
    }
    RelNode target = inner.getInput(side);
    int dropped = width - target.getRowType().getFieldCount();
    RexNode condition =
        Trees.moveFields(
            semi.getCondition(), field -> field - (field < width ? side * split : dropped));
    List<RelNode> inputs = new ArrayList<>(inner.getInputs());
    inputs.set(
        side,
        sunk(
            LogicalJoin.create(
                target, semi.getRight(), List.of(), condition, Set.of(), JoinRelType.SEMI),
            costs));
    return inner.copy(inner.getTraitSet(), inputs);
  }
}
