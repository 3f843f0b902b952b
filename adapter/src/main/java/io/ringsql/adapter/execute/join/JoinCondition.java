package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.analyze.algebra.JoinComparison;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A join's condition, split for hashing. Two rows match if their keys are equal and the residual
 * holds. Without an equality every row has the same key, which makes the join a nested loop.
 *
 * @param residual reads the left row's columns followed by the right row's; null if nothing is left
 */
public record JoinCondition(JoinKey leftKey, JoinKey rightKey, @Nullable Expression residual) {
  static JoinCondition compile(Join join, ExpressionCompiler expressions) {
    return compile(
        join.getCondition(),
        join.getLeft().getRowType().getFieldCount(),
        join.getCluster().getRexBuilder(),
        expressions);
  }

  public static JoinCondition compile(
      RexNode whole, int leftWidth, RexBuilder rexBuilder, ExpressionCompiler expressions) {
    RexNode condition = RexUtil.pullFactors(rexBuilder, whole);
    List<Expression> left = new ArrayList<>();
    List<Expression> right = new ArrayList<>();
    BitSet nullMatches = new BitSet();
    List<RexNode> residual = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      JoinComparison equality = equality(conjunct, leftWidth, rexBuilder);
      if (equality != null) {
        nullMatches.set(left.size(), equality.kind() == SqlKind.IS_NOT_DISTINCT_FROM);
        left.add(expressions.compile(equality.left()));
        right.add(expressions.compile(equality.right()));
      } else {
        residual.add(conjunct);
      }
    }
    return new JoinCondition(
        new JoinKey(left, nullMatches),
        new JoinKey(right, nullMatches),
        residual.isEmpty()
            ? null
            : expressions.compile(RexUtil.composeConjunction(rexBuilder, residual)));
  }

  private static @Nullable JoinComparison equality(
      RexNode conjunct, int leftWidth, RexBuilder rexBuilder) {
    if (!(conjunct instanceof RexCall call)) {
      return null;
    }
    RexCall collapsed = RelOptUtil.collapseExpandedIsNotDistinctFromExpr(call, rexBuilder);
    return collapsed.isA(SqlKind.EQUALS) || collapsed.isA(SqlKind.IS_NOT_DISTINCT_FROM)
        ? JoinComparison.of(collapsed, leftWidth, rexBuilder)
        : null;
  }
}
