package io.ringsql.adapter.plan.algebra;

import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import io.ringsql.adapter.execute.join.BatchedLookup;
import io.ringsql.adapter.execute.join.JoinCondition;
import io.ringsql.adapter.execute.join.Joins;
import io.ringsql.adapter.execute.join.LookupCache;
import io.ringsql.adapter.execute.operator.CompiledByRel;
import io.ringsql.adapter.execute.operator.OperatorCompiler;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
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
public final class LookupJoin extends Join implements CompiledByRel {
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

  @Override
  public Operator compile(OperatorCompiler compiler) {
    ExpressionCompiler expressions = compiler.expressions();
    int leftWidth = left.getRowType().getFieldCount();
    Operator leftRows = compiler.compile(left);
    Operator rightRows = compiler.compile(right);
    UnaryOperator<Operator> hashJoin = Joins.hashingAgainst(this, rightRows, expressions);
    Operator batched =
        new BatchedLookup(
            leftRows,
            new LookupCache.Source(
                rightRows,
                JoinCondition.compile(
                    lookup.condition(), leftWidth, getCluster().getRexBuilder(), expressions),
                lookup.leftFields(),
                lookup.batchVariable()),
            expressions.compile(condition),
            joinType,
            leftWidth + right.getRowType().getFieldCount(),
            hashJoin);
    Operator hashed = hashJoin.apply(leftRows);
    Predicate<Execution> scans = LookupKeys.areUseless(lookup.batchVariable(), right);
    return execution -> (scans.test(execution) ? hashed : batched).open(execution);
  }
}
