package io.ringsql.adapter.execute.join;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.plan.physical.JoinSpec;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import java.util.List;
import java.util.function.Function;

/** Builds the operator for each join algorithm. */
public record Joins(
    Function<PlanNode, Operator> inputs, Function<Scalar, BatchExpression> expressions) {
  public Operator hash(PlanNode.Join join) {
    return hash(join, inputs.apply(join.left()), inputs.apply(join.right()));
  }

  private HashJoin hash(PlanNode.Join join, Operator left, Operator right) {
    JoinSpec spec = join.spec();
    return new HashJoin(
        left,
        right,
        Matching.holdingRight(spec, expressions),
        spec.build(),
        KeyRoutes.of(join, true),
        KeyRoutes.of(join, false));
  }

  public Operator nearest(PlanNode.Nearest nearest) {
    PlanNode.Join join = nearest.join();
    return new NearestJoin(
        nearest, inputs.apply(join.left()), inputs.apply(join.right()), expressions);
  }

  /** Uses a hash join if the arguments make the right side a scan, so that it is read just once. */
  public Operator lookup(PlanNode.BatchedJoin lookup) {
    Operator left = inputs.apply(lookup.join().left());
    Operator right = inputs.apply(lookup.join().right());
    HashJoin hashed = hash(lookup.join(), left, right);
    JoinSpec whole = lookup.join().spec();
    JoinSpec fetched =
        new JoinSpec(
            whole.type(),
            whole.leftWidth(),
            whole.rightWidth(),
            lookup.fetched().equalities(),
            whole.inequalities(),
            JoinSpec.BuildSide.RIGHT,
            lookup.condition());
    Operator batched =
        new BatchedLookup(
            left,
            new LookupCache.Source(
                right, Ints.toArray(lookup.leftFields()), lookup.batch().variable()),
            Matching.holdingRight(fetched, expressions),
            rows ->
                new HashJoin(
                    rows,
                    right,
                    hashed.holdingRight(),
                    JoinSpec.BuildSide.SMALLER,
                    List.of(),
                    List.of()));
    return execution -> (lookup.batch().isUseless(execution) ? hashed : batched).open(execution);
  }
}
