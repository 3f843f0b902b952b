package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Takes from an OR over a join what each of its branches implies, since that can move down where
 * the whole OR cannot. {@code (j AND a.x AND b.y) OR (j AND a.z AND b.w)} gives {@code j}, {@code
 * a.x OR a.z} and {@code b.y OR b.w}. A term that may fail stays behind the terms that guard it.
 */
final class Disjunctions {
  private Disjunctions() {}

  static RelNode split(RelNode plan) {
    return Trees.rewrite(
        plan,
        node -> {
          if (node instanceof LogicalJoin join) {
            return join.copy(
                join.getTraitSet(),
                split(join.getCondition(), join),
                join.getLeft(),
                join.getRight(),
                join.getJoinType(),
                false);
          } else if (node instanceof Filter filter && filter.getInput() instanceof Join join) {
            return filter.copy(filter.getTraitSet(), join, split(filter.getCondition(), join));
          }
          return node;
        });
  }

  private static RexNode split(RexNode condition, Join join) {
    RexBuilder rexBuilder = join.getCluster().getRexBuilder();
    List<RexNode> conjuncts = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      if (!conjunct.isA(SqlKind.OR)) {
        conjuncts.add(conjunct);
        continue;
      }
      List<List<RexNode>> branches =
          RelOptUtil.disjunctions(conjunct).stream().map(RelOptUtil::conjunctions).toList();
      List<RexNode> common =
          branches.stream()
              .limit(1)
              .flatMap(List::stream)
              .filter(
                  term -> canMove(term) && branches.stream().allMatch(each -> each.contains(term)))
              .toList();
      conjuncts.addAll(common);
      List<ImmutableBitSet> tables = new ArrayList<>();
      addInputs(join.getLeft(), 0, tables);
      addInputs(join.getRight(), join.getLeft().getRowType().getFieldCount(), tables);
      for (ImmutableBitSet table : tables) {
        if (!table.contains(RelOptUtil.InputFinder.bits(conjunct))) {
          conjuncts.add(
              anyBranch(
                  branches,
                  term -> !common.contains(term) && canMove(term) && isOn(table, term),
                  rexBuilder));
        }
      }
      conjuncts.add(anyBranch(branches, term -> !common.contains(term), rexBuilder));
    }
    return RexUtil.composeConjunction(rexBuilder, conjuncts);
  }

  /** Returns the OR of some terms of each branch, which is TRUE if a branch has none. */
  private static RexNode anyBranch(
      List<List<RexNode>> branches, Predicate<RexNode> kept, RexBuilder rexBuilder) {
    List<RexNode> parts =
        branches.stream()
            .map(
                branch ->
                    RexUtil.composeConjunction(rexBuilder, branch.stream().filter(kept).toList()))
            .toList();
    return parts.stream().anyMatch(RexNode::isAlwaysTrue)
        ? rexBuilder.makeLiteral(true)
        : RexUtil.composeDisjunction(rexBuilder, parts);
  }

  private static boolean canMove(RexNode term) {
    return Lookups.canCarry(term) && !Failures.mayFail(term);
  }

  private static boolean isOn(ImmutableBitSet table, RexNode term) {
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(term);
    return !fields.isEmpty() && table.contains(fields);
  }

  /** Adds the fields of each input of a tree of joins. */
  private static void addInputs(RelNode rel, int offset, List<ImmutableBitSet> tables) {
    if (!(rel instanceof Join join)) {
      tables.add(ImmutableBitSet.range(offset, offset + rel.getRowType().getFieldCount()));
      return;
    }
    addInputs(join.getLeft(), offset, tables);
    if (join.getJoinType().projectsRight()) {
      addInputs(join.getRight(), offset + join.getLeft().getRowType().getFieldCount(), tables);
    }
  }
}
