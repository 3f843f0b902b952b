package io.ringsql.adapter.analyze.algebra;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;

/**
 * A parameter of the statement. It keeps its value for a whole execution, unlike the variables that
 * operators set, so what is computed from it is computed once.
 */
public final class RexArgument extends RexDynamicParam {
  public RexArgument(RelDataType type, int index) {
    super(type, index);
  }
}
