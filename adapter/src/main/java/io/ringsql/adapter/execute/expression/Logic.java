package io.ringsql.adapter.execute.expression;

import io.ringsql.adapter.type.runtime.Expression;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Three-valued logic, in which null is unknown. Operands are evaluated from the left. */
final class Logic {
  private Logic() {}

  static Expression and(List<Expression> operands) {
    return decidedBy(false, operands.toArray(Expression[]::new));
  }

  static Expression or(List<Expression> operands) {
    return decidedBy(true, operands.toArray(Expression[]::new));
  }

  static Expression not(Expression operand) {
    return (row, execution) ->
        operand.evaluate(row, execution) instanceof Boolean truth ? Boolean.valueOf(!truth) : null;
  }

  /** Returns one of the IS tests, which are never unknown. */
  static Expression is(Expression operand, @Nullable Boolean wanted, boolean negated) {
    return (row, execution) -> Objects.equals(wanted, operand.evaluate(row, execution)) != negated;
  }

  /** The parts are pairs of a condition and a result, and then the result if none holds. */
  static Expression firstCase(List<Expression> parts) {
    Expression[] all = parts.toArray(Expression[]::new);
    return (row, execution) -> {
      for (int i = 0; i + 1 < all.length; i += 2) {
        if (all[i].holds(row, execution)) {
          return all[i + 1].evaluate(row, execution);
        }
      }
      return all[all.length - 1].evaluate(row, execution);
    };
  }

  private static Expression decidedBy(boolean decisive, Expression[] operands) {
    return (row, execution) -> {
      boolean unknown = false;
      for (Expression operand : operands) {
        Boolean truth = (Boolean) operand.evaluate(row, execution);
        if (truth == null) {
          unknown = true;
        } else if (truth == decisive) {
          return truth;
        }
      }
      return unknown ? null : Boolean.valueOf(!decisive);
    };
  }
}
