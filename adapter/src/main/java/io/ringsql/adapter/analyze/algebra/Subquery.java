package io.ringsql.adapter.analyze.algebra;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.jspecify.annotations.Nullable;

/**
 * A subquery as a function. A call's operands are the values that IN or SOME compares, and then a
 * value for each of the body's variables. So the outer plan has no correlation left in it, and any
 * rule may move the call as it would move another.
 */
public final class Subquery extends SqlSpecialOperator implements DeferredOperator {
  private final int number;
  private final SqlOperator use;
  private final RelNode body;
  private final List<Variable> variables;

  /**
   * Wraps a planned body.
   *
   * @param number tells this subquery from the statement's others
   * @param use what is asked of the body's rows, such as EXISTS or IN
   */
  public Subquery(int number, SqlOperator use, RelNode body, List<Variable> variables) {
    super("$SUBQUERY" + number, SqlKind.OTHER_FUNCTION);
    this.number = number;
    this.use = use;
    this.body = body;
    this.variables = List.copyOf(variables);
  }

  /** Returns the subquery that {@code node} calls, if it is such a call. */
  public static @Nullable Subquery of(RexNode node) {
    return node instanceof RexCall call && call.getOperator() instanceof Subquery subquery
        ? subquery
        : null;
  }

  public int number() {
    return number;
  }

  public SqlOperator use() {
    return use;
  }

  public RelNode body() {
    return body;
  }

  public List<Variable> variables() {
    return variables;
  }

  public Subquery withBody(RelNode newBody) {
    return new Subquery(number, use, newBody, variables);
  }

  /** Returns the operands that IN or SOME compares with the body's rows. */
  public List<RexNode> compared(RexCall call) {
    return call.getOperands().subList(0, call.getOperands().size() - variables.size());
  }

  /** Returns the operands that give the variables their values. */
  public List<RexNode> captured(RexCall call) {
    int count = call.getOperands().size();
    return call.getOperands().subList(count - variables.size(), count);
  }

  @Override
  public SqlSyntax getSyntax() {
    return SqlSyntax.FUNCTION;
  }

  /** Equality goes by the body too, or else a rewrite of the body would look like no change. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof Subquery that && number == that.number && body == that.body;
  }

  @Override
  public int hashCode() {
    return number;
  }
}
