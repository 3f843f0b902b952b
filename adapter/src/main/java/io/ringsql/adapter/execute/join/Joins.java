package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import io.ringsql.storage.error.SqlState;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Join;

/** Chooses the operator for a join. */
public final class Joins {
  private Joins() {}

  /** Returns what makes a hash join of {@code right} with any left rows. */
  public static UnaryOperator<Operator> hashingAgainst(
      Join join, Operator right, ExpressionCompiler expressions) {
    JoinCondition condition = JoinCondition.compile(join, expressions);
    return left -> new HashJoin(join, left, right, condition);
  }

  public static Operator compile(
      Join join, Operator left, Operator right, ExpressionCompiler expressions) {
    JoinCondition condition = JoinCondition.compile(join, expressions);
    return switch (join.getJoinType()) {
      case INNER, LEFT, RIGHT, FULL, SEMI, ANTI -> new HashJoin(join, left, right, condition);
      case ASOF, LEFT_ASOF -> new NearestJoin((AsofJoin) join, left, right, condition, expressions);
      default -> throw SqlState.UNSUPPORTED.error("A %s join is not supported", join.getJoinType());
    };
  }
}
