package io.ringsql.adapter.analyze.algebra;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;

/** A value of an outer query's row, which is set before each run of a subquery. */
public final class Variable extends RexDynamicParam {
  private final String column;

  public Variable(RelDataType type, int index, String column) {
    super(type, index);
    this.column = column;
  }

  /** Returns the name of the outer column. */
  public String column() {
    return column;
  }
}
