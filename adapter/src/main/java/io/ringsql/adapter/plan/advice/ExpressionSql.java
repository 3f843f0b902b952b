package io.ringsql.adapter.plan.advice;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.RingOperators;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.adapter.plan.guard.SqlNames;
import io.ringsql.adapter.plan.summary.Block;
import io.ringsql.adapter.plan.summary.Repeatability;
import io.ringsql.adapter.type.RingTypeFactory;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSyntax;

/**
 * Writes the expressions on one table of a block as SQL.
 *
 * @param constants gives the literal for an expression that needs no row, unless that may be
 *     another next time
 */
record ExpressionSql(Block.Input table, Function<RexNode, Optional<String>> constants) {
  /** Returns nothing if the expression needs another table, a subquery or a varying value. */
  Optional<String> of(RexNode node) {
    if (RexConstants.isFixed(node)) {
      return constants.apply(Widening.strip(node));
    } else if (node instanceof RexInputRef field) {
      return nameOf(field).map(SqlNames::of);
    } else if (node instanceof RexFieldAccess access) {
      return of(access.getReferenceExpr())
          .map(whole -> "(" + whole + ")." + SqlNames.of(access.getField().getName()));
    }
    if (!(node instanceof RexCall call)
        || call instanceof RexSubQuery
        || !Repeatability.holdsFor(call)) {
      return Optional.empty();
    }
    List<String> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      Optional<String> text = of(operand);
      if (text.isEmpty()) {
        return text;
      }
      operands.add(needsBrackets(operand, call) ? "(" + text.get() + ")" : text.get());
    }
    return Optional.of(call(call, operands));
  }

  /** Returns the name of the table's column that a field is. */
  Optional<String> nameOf(RexInputRef field) {
    return table.fields().get(field.getIndex())
        ? Optional.of(
            table.rel().getRowType().getFieldNames().get(field.getIndex() - table.offset()))
        : Optional.empty();
  }

  private static String call(RexCall call, List<String> operands) {
    String name = call.getOperator().getName();
    if (call.getOperator().equals(RingOperators.IN_LIST)) {
      return operands.get(0) + " = ANY (" + operands.get(1) + ")";
    } else if (call.isA(SqlKind.CAST)) {
      return "CAST(%s AS %s)".formatted(operands.get(0), RingTypeFactory.nameOf(call.getType()));
    } else if (call.isA(SqlKind.CASE)) {
      StringBuilder text = new StringBuilder("CASE");
      for (int i = 0; i + 1 < operands.size(); i += 2) {
        text.append(" WHEN ").append(operands.get(i)).append(" THEN ").append(operands.get(i + 1));
      }
      return text + " ELSE " + Iterables.getLast(operands) + " END";
    } else if (name.equals("EXTRACT")) {
      return "EXTRACT(%s FROM %s)".formatted(word(operands.get(0)), operands.get(1));
    } else if (name.matches("FLOOR|CEIL") && operands.size() == 2) {
      return "%s(%s TO %s)".formatted(name, operands.get(0), word(operands.get(1)));
    } else if (name.equals("ITEM")) {
      return operands.get(0) + "[" + operands.get(1) + "]";
    } else if (!isOperator(call)) {
      return name + "(" + String.join(", ", operands) + ")";
    } else if (operands.size() > 1) {
      return String.join(" " + name + " ", operands);
    }
    return call.getOperator().getSyntax() == SqlSyntax.POSTFIX
        ? operands.get(0) + " " + name
        : name + " " + operands.get(0);
  }

  /** Turns the literal that names a unit back into a keyword. */
  private static String word(String literal) {
    return literal.replaceAll("\\W", "");
  }

  private static boolean needsBrackets(RexNode operand, RexCall parent) {
    return operand instanceof RexCall call
        && !RexConstants.isFixed(call)
        && isOperator(call)
        && (isOperator(parent) || parent.getOperator().getName().equals("ITEM"));
  }

  private static boolean isOperator(RexCall call) {
    return EnumSet.of(SqlSyntax.BINARY, SqlSyntax.PREFIX, SqlSyntax.POSTFIX)
            .contains(call.getOperator().getSyntax())
        || call.getOperator().equals(RingOperators.IN_LIST)
        || call.getOperator().getName().matches("\\W+|I?LIKE");
  }
}
