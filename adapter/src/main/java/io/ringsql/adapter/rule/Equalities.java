package io.ringsql.adapter.rule;

import io.ringsql.adapter.algebra.Dependence;
import io.ringsql.adapter.algebra.Origin;
import io.ringsql.adapter.algebra.Trees;
import io.ringsql.adapter.algebra.Widening;
import io.ringsql.adapter.expression.RingOperators;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Lets keys follow through equalities: {@code a.k = b.k AND a.k = 1} gives {@code b.k = 1} too. */
final class Equalities {
  private Equalities() {}

  static RelNode follow(RelNode plan) {
    return Trees.rewrite(plan, node -> node instanceof Filter filter ? follow(filter) : node);
  }

  private static RelNode follow(Filter filter) {
    List<RexNode> known = new ArrayList<>(RelOptUtil.conjunctions(filter.getCondition()));
    addJoinConditions(filter.getInput(), 0, known);
    List<RexNode> derived = new ArrayList<>();
    for (RexNode conjunct : known) {
      ImmutableBitSet fields = RelOptUtil.InputFinder.bits(conjunct);
      if (fields.cardinality() == 1 && listsValues(conjunct)) {
        for (RexInputRef equal : equalTo(fields.nth(0), known)) {
          Origin origin = Origin.of(filter.getInput(), equal.getIndex());
          if (origin != null && origin.findsRows()) {
            derived.add(Trees.replaceFields(conjunct, field -> equal));
          }
        }
      }
    }
    return derived.isEmpty() ? filter : Rewrite.filtered(filter, derived);
  }

  private static void addJoinConditions(RelNode rel, int offset, List<RexNode> known) {
    if (rel instanceof Join join && join.getJoinType() == JoinRelType.INNER) {
      known.addAll(RelOptUtil.conjunctions(RexUtil.shift(join.getCondition(), offset)));
      addJoinConditions(join.getLeft(), offset, known);
      addJoinConditions(
          join.getRight(), offset + join.getLeft().getRowType().getFieldCount(), known);
    }
  }

  private static boolean listsValues(RexNode conjunct) {
    if (!(conjunct instanceof RexCall call
        && (call.isA(SqlKind.EQUALS) || call.op.equals(RingOperators.IN_LIST)))) {
      return false;
    }
    List<RexNode> sides = call.getOperands();
    int column = Dependence.of(sides.get(0)) == Dependence.NOTHING ? 1 : 0;
    return Widening.strip(sides.get(column)) instanceof RexInputRef
        && Dependence.of(sides.get(1 - column)) == Dependence.NOTHING;
  }

  /** Returns the other fields that a chain of equalities without casts ties to {@code field}. */
  private static List<RexInputRef> equalTo(int field, List<RexNode> known) {
    Set<Integer> reached = new HashSet<>(Set.of(field));
    List<RexInputRef> others = new ArrayList<>();
    int before;
    do {
      before = others.size();
      for (RexNode conjunct : known) {
        if (conjunct instanceof RexCall call
            && call.isA(SqlKind.EQUALS)
            && call.getOperands().get(0) instanceof RexInputRef one
            && call.getOperands().get(1) instanceof RexInputRef other
            && reached.contains(one.getIndex()) != reached.contains(other.getIndex())) {
          RexInputRef added = reached.contains(one.getIndex()) ? other : one;
          reached.add(added.getIndex());
          others.add(added);
        }
      }
    } while (others.size() > before);
    return others;
  }
}
