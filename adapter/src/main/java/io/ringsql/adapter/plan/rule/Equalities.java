package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.RingOperators;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Lets values follow through equalities: {@code a.k = b.k AND a.k = 1} gives {@code b.k = 1} too.
 */
final class Equalities {
  private Equalities() {}

  static RelNode follow(RelNode plan) {
    return Trees.rewrite(plan, node -> node instanceof Filter filter ? follow(filter) : node);
  }

  private static RelNode follow(Filter filter) {
    List<RexNode> known = new ArrayList<>(RelOptUtil.conjunctions(filter.getCondition()));
    addJoinConditions(filter.getInput(), 0, known);
    List<RexNode> derived = new ArrayList<>();
    if (filter.getInput() instanceof Join) {
      known.forEach(conjunct -> derived.addAll(impliedByEachBranch(conjunct, filter.getInput())));
      known.addAll(derived);
    }
    for (RexNode conjunct : known) {
      if (listsValues(conjunct)) {
        for (RexInputRef equal : equalTo(RelOptUtil.InputFinder.bits(conjunct).nth(0), known)) {
          if (isStored(filter.getInput(), equal.getIndex())) {
            derived.add(Trees.replaceFields(conjunct, field -> equal));
          }
        }
      }
    }
    return derived.isEmpty() ? filter : Rewrite.filtered(filter, derived);
  }

  /**
   * Returns the equalities of fields that all branches of an OR share, and the values that they
   * list between them for a column. Unlike the whole OR, those can move to one join or one read.
   */
  private static List<RexNode> impliedByEachBranch(RexNode condition, RelNode input) {
    List<List<RexNode>> branches =
        RelOptUtil.disjunctions(condition).stream().map(RelOptUtil::conjunctions).toList();
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(condition);
    List<RexNode> implied = new ArrayList<>();
    if (branches.size() < 2 || fields.cardinality() < 2) {
      return implied;
    }
    for (RexNode term : branches.get(0)) {
      if (equatesFields(term) && branches.stream().allMatch(branch -> branch.contains(term))) {
        implied.add(term);
      }
    }
    for (int field : fields) {
      Predicate<RexNode> listsField =
          term -> listsValues(term) && RelOptUtil.InputFinder.bits(term).get(field);
      List<RexNode> lists =
          branches.stream().flatMap(branch -> branch.stream().filter(listsField).limit(1)).toList();
      if (lists.size() == branches.size() && isStored(input, field)) {
        implied.add(RexUtil.composeDisjunction(input.getCluster().getRexBuilder(), lists));
      }
    }
    return implied;
  }

  /**
   * From {@code a = part AND part = key}, gives {@code a = key}. Where {@code part} is only part of
   * its table's key, that table may need the rest from the table of {@code key}.
   */
  static List<RexNode> pastPartsOfKeys(List<RexNode> known, RelNode input) {
    RexBuilder rexBuilder = input.getCluster().getRexBuilder();
    List<RexNode> derived = new ArrayList<>();
    for (int part : RelOptUtil.InputFinder.bits(known, null)) {
      if (Origin.of(input, part).stream().anyMatch(Equalities::isPartOfKey)) {
        List<RexInputRef> neighbours = neighbours(part, known);
        for (RexInputRef key : neighbours) {
          if (Origin.of(input, key.getIndex()).stream().anyMatch(Origin::isWholePartitionKey)) {
            neighbours.stream()
                .filter(other -> !other.equals(key))
                .map(other -> rexBuilder.makeCall(SqlStdOperatorTable.EQUALS, other, key))
                .filter(equality -> !known.contains(equality) && !derived.contains(equality))
                .forEach(derived::add);
          }
        }
      }
    }
    return derived;
  }

  private static boolean isPartOfKey(Origin origin) {
    return origin.column().role() == TableColumn.Role.PARTITION_KEY
        && !origin.isWholePartitionKey();
  }

  private static boolean isStored(RelNode input, int field) {
    return !Origin.of(input, field).isEmpty();
  }

  private static boolean equatesFields(RexNode term) {
    return term instanceof RexCall call
        && call.isA(SqlKind.EQUALS)
        && call.getOperands().stream().map(Widening::strip).allMatch(RexInputRef.class::isInstance);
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
    Deque<RexInputRef> waiting = new ArrayDeque<>(neighbours(field, known));
    while (!waiting.isEmpty()) {
      RexInputRef other = waiting.remove();
      if (reached.add(other.getIndex())) {
        others.add(other);
        waiting.addAll(neighbours(other.getIndex(), known));
      }
    }
    return others;
  }

  private static List<RexInputRef> neighbours(int field, List<RexNode> known) {
    List<RexInputRef> neighbours = new ArrayList<>();
    for (RexNode conjunct : known) {
      if (conjunct instanceof RexCall call
          && call.isA(SqlKind.EQUALS)
          && call.getOperands().get(0) instanceof RexInputRef one
          && call.getOperands().get(1) instanceof RexInputRef other
          && (one.getIndex() == field) != (other.getIndex() == field)) {
        neighbours.add(one.getIndex() == field ? other : one);
      }
    }
    return neighbours;
  }
}
