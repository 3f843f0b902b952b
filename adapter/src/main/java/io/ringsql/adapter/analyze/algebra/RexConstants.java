package io.ringsql.adapter.analyze.algebra;

import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;

/** Tells which expressions need no row. */
public final class RexConstants {
  private RexConstants() {}

  /** Says whether an expression needs no row, and gives one value for one set of variables. */
  public static boolean isConstant(RexNode node) {
    return dependsOnlyOn(node, RexDynamicParam.class);
  }

  /** Says whether an expression has one value for a whole execution. */
  public static boolean isFixed(RexNode node) {
    return dependsOnlyOn(node, RexArgument.class);
  }

  private static boolean dependsOnlyOn(RexNode node, Class<? extends RexDynamicParam> variables) {
    if (node instanceof RexFieldAccess access) {
      return dependsOnlyOn(access.getReferenceExpr(), variables);
    }
    if (!(node instanceof RexCall call)) {
      return node instanceof RexLiteral || variables.isInstance(node);
    }
    if (call instanceof RexSubQuery
        || call instanceof RexOver
        || call.getOperator() instanceof DeferredOperator
        || !call.getOperator().isDeterministic()) {
      return false;
    }
    for (RexNode operand : call.getOperands()) {
      if (!dependsOnlyOn(operand, variables)) {
        return false;
      }
    }
    return true;
  }
}
