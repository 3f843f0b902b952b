package io.ringsql.adapter.plan.access;

import io.ringsql.adapter.type.runtime.Expression;
import org.apache.calcite.rex.RexNode;

/** Makes what evaluates the parts of a condition on which a read's keys and limits depend. */
@FunctionalInterface
public interface OperandCompiler {
  Expression compile(RexNode node);
}
