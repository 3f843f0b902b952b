package io.ringsql.adapter.analyze.algebra;

import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** A hash join whose build side, the input that it holds, was chosen by estimated sizes. */
public final class SizedJoin extends Join {
  /** The choice, and the rows that each input was taken to have. */
  public record Sizes(boolean buildsLeft, double leftRows, double rightRows) {}

  private final Sizes sizes;

  public SizedJoin(RelNode left, RelNode right, RexNode condition, JoinRelType type, Sizes sizes) {
    super(
        left.getCluster(),
        left.getCluster().traitSetOf(Convention.NONE),
        List.of(),
        left,
        right,
        condition,
        Set.of(),
        type);
    this.sizes = sizes;
  }

  public Sizes sizes() {
    return sizes;
  }

  @Override
  public Join copy(
      RelTraitSet traits,
      RexNode condition,
      RelNode left,
      RelNode right,
      JoinRelType type,
      boolean semiJoinDone) {
    return new SizedJoin(left, right, condition, type, sizes);
  }
}
