package io.ringsql.adapter.type.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled scalar expression. It holds no state, so all executions of a plan share it. */
@FunctionalInterface
public interface Expression {
  /** The row to pass to an expression that refers to no column. */
  @SuppressWarnings("MutablePublicArray") // It has no elements.
  @Nullable Object[] NO_ROW = {};

  @Nullable Object evaluate(@Nullable Object[] row, ExpressionContext context);

  static @Nullable Object[] evaluateAll(
      List<? extends Expression> expressions, @Nullable Object[] row, ExpressionContext context) {
    @Nullable Object[] values = new Object[expressions.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = expressions.get(i).evaluate(row, context);
    }
    return values;
  }

  /** Says whether a condition is true, rather than false or unknown. */
  default boolean holds(@Nullable Object[] row, ExpressionContext context) {
    return Boolean.TRUE.equals(evaluate(row, context));
  }
}
