package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A subquery's rows, as a function of an outer row.
 *
 * @param captured the values that the body takes from the outer row
 * @param variables the index of the variable from which the body reads each captured value
 */
public record CorrelatedRows(Operator body, List<Expression> captured, List<Integer> variables) {
  @Nullable Object[] capture(@Nullable Object[] outerRow, ExpressionContext execution) {
    return Expression.evaluateAll(captured, outerRow, execution);
  }

  /** Sets the variables to these values. The returned body is valid until the next call. */
  Operator given(@Nullable Object[] values, Execution execution) {
    for (int i = 0; i < values.length; i++) {
      execution.setVariable(variables.get(i), values[i]);
    }
    return body;
  }
}
