package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Variable;
import org.apache.calcite.rel.type.RelDataTypeField;

/** Hands out the places for an execution's variables, which follow the statement's arguments. */
final class Variables {
  private int count;

  Variables(int argumentCount) {
    this.count = argumentCount;
  }

  int count() {
    return count;
  }

  int nextIndex() {
    return count++;
  }

  Variable next(RelDataTypeField field) {
    return new Variable(field.getType(), nextIndex(), field.getName());
  }
}
