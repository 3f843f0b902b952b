package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.Operator;

/** A relational expression of our own, which knows the operator that runs it. */
public interface CompiledByRel {
  Operator compile(OperatorCompiler compiler);
}
