package io.ringsql.adapter.plan.read;

import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.plan.access.OperandCompiler;
import org.apache.calcite.rel.AbstractRelNode;

/** A {@link TableRead} in the algebra, together with the {@link ReadPlan} that will decide it. */
public final class BoundRead extends AbstractRelNode {
  private final TableRead read;
  private final ReadPlan plan;

  BoundRead(TableRead read, Demand demand, OperandCompiler operands) {
    super(read.getCluster(), read.getTraitSet());
    this.read = read;
    this.plan = new ReadPlan(read, demand, operands);
    this.rowType = read.getRowType();
  }

  public TableRead read() {
    return read;
  }

  public ReadPlan plan() {
    return plan;
  }
}
