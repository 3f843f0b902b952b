package io.ringsql.adapter.operator;

import io.ringsql.adapter.runtime.Operator;

/** A relational expression of our own, which knows the operator that runs it. */
public interface CompiledByRel {
  Operator compile(OperatorCompiler compiler);
}
