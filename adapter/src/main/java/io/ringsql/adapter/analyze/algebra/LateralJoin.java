package io.ringsql.adapter.analyze.algebra;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexShuttle;

/** Joins each row of its input to the rows that a {@link Subquery} gives for it. */
public final class LateralJoin extends SingleRel {
  private final RexCall call;
  private final boolean keepsUnmatched;

  public LateralJoin(RelNode input, RexCall call, boolean keepsUnmatched, RelDataType rowType) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.call = call;
    this.keepsUnmatched = keepsUnmatched;
    this.rowType = rowType;
  }

  public RexCall call() {
    return call;
  }

  public boolean keepsUnmatched() {
    return keepsUnmatched;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new LateralJoin(sole(inputs), call, keepsUnmatched, getRowType());
  }

  @Override
  public RelNode accept(RexShuttle shuttle) {
    RexCall changed = (RexCall) shuttle.apply(call);
    return changed.equals(call)
        ? this
        : new LateralJoin(getInput(), changed, keepsUnmatched, getRowType());
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("call", call).item("keepsUnmatched", keepsUnmatched);
  }
}
