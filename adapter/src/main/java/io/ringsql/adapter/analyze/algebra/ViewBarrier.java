package io.ringsql.adapter.analyze.algebra;

import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * The top of a view whose reader may not read its tables. The reader's expressions must not run on
 * rows that the view leaves out, since an error would tell of those. So only conditions that cannot
 * fail move below it. It changes no row, and is removed once all conditions are in place.
 */
public final class ViewBarrier extends SingleRel {
  private static final Set<SqlKind> NEVER_FAIL =
      Set.of(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.IS_TRUE,
          SqlKind.IS_NOT_TRUE,
          SqlKind.IS_FALSE,
          SqlKind.IS_NOT_FALSE,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM);

  private ViewBarrier(RelNode rows) {
    super(rows.getCluster(), rows.getTraitSet(), rows);
  }

  /** Protects a view's rows, unless it shows every row of one table. */
  public static RelNode over(RelNode rows) {
    boolean showsAll =
        Trees.nodes(rows).allMatch(node -> node instanceof Project || node instanceof TableRead);
    return showsAll ? rows : new ViewBarrier(rows);
  }

  public static RelNode removeAll(RelNode plan) {
    return Trees.rewrite(plan, node -> node instanceof ViewBarrier ? node.getInput(0) : node);
  }

  /** Says whether a condition on the view's rows may be tested on those below it too. */
  public boolean admits(RexNode condition) {
    RexNode bare = Widening.strip(condition);
    if (bare instanceof RexInputRef field) {
      // The view's own expression for a column may fail on rows that it leaves out.
      return !Origin.of(stripped(getInput()), field.getIndex()).isEmpty();
    }
    return bare instanceof Variable
        || Dependence.of(bare) == Dependence.NOTHING
        || LookupKeys.of(bare) != null
        || (bare instanceof RexCall call
            && (call.isA(NEVER_FAIL)
                || call.op.equals(RingOperators.IN_LIST)
                || call.op.equals(RingOperators.IN_TUPLES))
            && call.getOperands().stream().allMatch(this::admits));
  }

  /** While rules run, each input is wrapped in a vertex of their planner. */
  private static RelNode stripped(RelNode rel) {
    return Trees.mapInputs(rel.stripped(), ViewBarrier::stripped);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new ViewBarrier(sole(inputs));
  }
}
