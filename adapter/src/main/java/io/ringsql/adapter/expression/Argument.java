package io.ringsql.adapter.expression;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;

/**
 * A parameter of the statement. It keeps its value for a whole execution, unlike the variables that
 * operators set, so what is computed from it is computed once.
 */
public final class Argument extends RexDynamicParam {
  public Argument(RelDataType type, int index) {
    super(type, index);
  }
}
