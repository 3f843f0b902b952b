package io.ringsql.adapter.analyze.algebra;

import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/**
 * A join that reads its right side only where the left side's rows point, in batches. If the
 * arguments leave part of that side's key open, it is a hash join, which scans only once.
 */
public final class LookupJoin extends Join {
  /**
   * What the right side is asked for.
   *
   * @param condition the part of the join's condition that {@link LookupKeys} took to the read
   * @param leftFields the fields that give its variables their values
   */
  public record Lookup(RexNode condition, List<Integer> leftFields, int batchVariable) {}

  private final Lookup lookup;

  public LookupJoin(
      RelNode left, RelNode right, RexNode condition, JoinRelType type, Lookup lookup) {
    super(
        left.getCluster(),
        left.getCluster().traitSetOf(Convention.NONE),
        List.of(),
        left,
        right,
        condition,
        Set.of(),
        type);
    this.lookup = lookup;
  }

  public Lookup lookup() {
    return lookup;
  }

  /** Says whether every row that is looked up gives a row of the result. */
  public boolean returnsEachRightRow() {
    return joinType == JoinRelType.INNER
        && RelOptUtil.conjunctions(lookup.condition())
            .containsAll(RelOptUtil.conjunctions(condition));
  }

  /** Returns the same join of inputs whose fields have moved, given where each field now is. */
  public LookupJoin over(RelNode newLeft, RelNode newRight, IntUnaryOperator moved) {
    Lookup same =
        new Lookup(
            Trees.moveFields(lookup.condition(), moved),
            lookup.leftFields().stream().map(moved::applyAsInt).toList(),
            lookup.batchVariable());
    return new LookupJoin(newLeft, newRight, Trees.moveFields(condition, moved), joinType, same);
  }

  @Override
  public Join copy(
      RelTraitSet traits,
      RexNode condition,
      RelNode left,
      RelNode right,
      JoinRelType type,
      boolean semiJoinDone) {
    return new LookupJoin(left, right, condition, type, lookup);
  }
}
