package io.ringsql.adapter.plan.access;

import io.ringsql.adapter.type.runtime.Expression;
import org.apache.calcite.rex.RexNode;

/** One of the conditions, joined by AND, that a table's rows must meet. */
public final class Conjunct {
  private final RexNode source;
  private final Expression test;
  private final Condition condition;

  Conjunct(RexNode source, Expression test, Condition condition) {
    this.source = source;
    this.test = test;
    this.condition = condition;
  }

  /** Returns the conjunct over the table's columns. */
  public RexNode source() {
    return source;
  }

  /** Returns the conjunct over the rows that the store returns. */
  public Expression test() {
    return test;
  }

  Condition condition() {
    return condition;
  }
}
