package io.ringsql.adapter.analyze.algebra;

import io.ringsql.adapter.type.RingTypeFactory;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A comparison between the two sides of a join. Its operands have one type, and each refers to the
 * columns of its own side's rows.
 */
public record JoinComparison(RexNode left, SqlKind kind, RexNode right) {
  /** Returns null unless {@code condition} compares a value of one side with one of the other. */
  public static @Nullable JoinComparison of(
      RexNode condition, int leftWidth, RexBuilder rexBuilder) {
    if (!(condition instanceof RexCall call)
        || !call.isA(SqlKind.BINARY_COMPARISON)
        || !RexUtil.isDeterministic(call)) {
      return null;
    }
    RexNode first = call.getOperands().get(0);
    RexNode second = call.getOperands().get(1);
    if (isLeft(first, leftWidth) && isRight(second, leftWidth)) {
      return of(first, call.getKind(), RexUtil.shift(second, -leftWidth), rexBuilder);
    }
    if (isLeft(second, leftWidth) && isRight(first, leftWidth)) {
      return of(second, call.getKind().reverse(), RexUtil.shift(first, -leftWidth), rexBuilder);
    }
    return null;
  }

  private static JoinComparison of(
      RexNode left, SqlKind kind, RexNode right, RexBuilder rexBuilder) {
    RelDataType common =
        ((RingTypeFactory) rexBuilder.getTypeFactory())
            .comparisonType(left.getType(), right.getType());
    return new JoinComparison(
        Coercion.to(common, left, rexBuilder), kind, Coercion.to(common, right, rexBuilder));
  }

  private static boolean isLeft(RexNode operand, int leftWidth) {
    ImmutableBitSet columns = RelOptUtil.InputFinder.bits(operand);
    return !columns.isEmpty() && columns.length() <= leftWidth;
  }

  private static boolean isRight(RexNode operand, int leftWidth) {
    return RelOptUtil.InputFinder.bits(operand).nextSetBit(0) >= leftWidth;
  }
}
