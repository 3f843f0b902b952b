package io.ringsql.adapter.analyze.algebra;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/**
 * A filter inside a correlated subquery, over an input that is the same for every outer row. The
 * input is read once, and its rows are then found by hashing, so the subquery costs what a hash
 * join would.
 */
public final class Probe extends SingleRel {
  private final RexNode condition;

  private final @Nullable LookupKeys keys;

  public Probe(RelNode input, RexNode condition) {
    this(input, condition, null);
  }

  /**
   * Makes one whose input is narrowed by {@code keys}. In an execution whose arguments complete
   * those, the input is read by key for each outer row instead.
   */
  public Probe(RelNode input, RexNode condition, @Nullable LookupKeys keys) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.condition = condition;
    this.keys = keys;
  }

  public Probe with(RelNode newInput, RexNode newCondition) {
    return new Probe(newInput, newCondition, keys);
  }

  public @Nullable LookupKeys keys() {
    return keys;
  }

  public RexNode condition() {
    return condition;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return with(sole(inputs), condition);
  }

  @Override
  public RelNode accept(RexShuttle shuttle) {
    RexNode changed = shuttle.apply(condition);
    return changed.equals(condition) ? this : with(getInput(), changed);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("condition", condition);
  }
}
