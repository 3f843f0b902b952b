package io.ringsql.adapter.execute.expression;

import io.ringsql.adapter.execute.Expression;
import org.apache.calcite.rex.RexCall;

/** An operator that compiles its own calls. Such a call is never taken for a constant. */
public interface CompiledByOperator {
  Expression compile(RexCall call, ExpressionCompiler compiler);
}
