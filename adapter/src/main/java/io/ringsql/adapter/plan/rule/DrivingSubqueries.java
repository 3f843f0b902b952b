package io.ringsql.adapter.plan.rule;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.JoinComparison;
import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.access.KeyListing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Semi joins whose subqueries give the outer table's key, restated as inner joins with their
 * distinct values. Those can come first, and look up that table.
 *
 * @param joined has the outer side's fields
 * @param rechecks the semi joins that test more than equalities, and so must still follow
 */
record DrivingSubqueries(RelNode joined, List<Join> rechecks) {
  /** Says whether a read gains by the values that some semi joins give for its columns. */
  interface Gain {
    boolean test(TableRead read, Set<Origin> given, Collection<Join> semiJoins);
  }

  /** Takes as many semi joins from the top of a stack as it needs. Returns null if none gains. */
  static @Nullable DrivingSubqueries of(Join top, Predicate<Join> mayDrive, Gain gain) {
    Deque<Join> stack = new ArrayDeque<>();
    RelNode outer = top;
    Set<Origin> given = new HashSet<>();
    // Each of several subqueries may give one part of the key.
    while (outer instanceof LogicalJoin join
        && join.getJoinType() == JoinRelType.SEMI
        && mayDrive.test(join)) {
      stack.push(join);
      outer = join.getLeft();
      List<RexNode> equalities = equalities(join);
      // A subquery that tests more is planned twice, which must not double again at each level.
      if (equalities.isEmpty() || (testsMore(join) && hasSemiJoin(join.getRight()))) {
        break;
      }
      equalities.forEach(each -> given.addAll(KeyListing.in(each, join.getLeft(), 0)));
      if (ReadCost.reads(outer).anyMatch(read -> gain.test(read, given, stack))) {
        return over(outer, stack);
      }
    }
    return null;
  }

  private static DrivingSubqueries over(RelNode outer, Collection<Join> semiJoins) {
    RelNode inner = outer;
    for (Join semi : semiJoins) {
      inner = joinDistinctValues(inner, semi);
    }
    List<? extends RexNode> fields =
        outer.getCluster().getRexBuilder().identityProjects(outer.getRowType());
    return new DrivingSubqueries(
        LogicalProject.create(inner, List.of(), fields, outer.getRowType(), Set.of()),
        semiJoins.stream().filter(DrivingSubqueries::testsMore).toList());
  }

  private static boolean testsMore(Join semi) {
    return equalities(semi).size() < RelOptUtil.conjunctions(semi.getCondition()).size();
  }

  private static boolean hasSemiJoin(RelNode rel) {
    return Trees.nodes(rel).anyMatch(node -> node instanceof Join join && join.isSemiJoin());
  }

  /** Returns the conjuncts that equate a value of one side with one of the other. */
  private static List<RexNode> equalities(Join join) {
    return RelOptUtil.conjunctions(join.getCondition()).stream()
        .filter(each -> each.isA(SqlKind.EQUALS) && sides(each, join) != null)
        .toList();
  }

  private static @Nullable JoinComparison sides(RexNode conjunct, Join join) {
    return JoinComparison.of(conjunct, width(join.getLeft()), join.getCluster().getRexBuilder());
  }

  /** The first fields of {@code left} are those of the semi join's own left side. */
  private static RelNode joinDistinctValues(RelNode left, Join semi) {
    List<RexNode> values = new ArrayList<>();
    List<RexNode> equalities = new ArrayList<>();
    for (RexNode conjunct : equalities(semi)) {
      JoinComparison sides = requireNonNull(sides(conjunct, semi));
      RexNode value = new RexInputRef(width(left) + values.size(), sides.right().getType());
      values.add(sides.right());
      equalities.add(((RexCall) conjunct).clone(conjunct.getType(), List.of(sides.left(), value)));
    }
    RelNode projected =
        RelFactories.DEFAULT_PROJECT_FACTORY.createProject(
            semi.getRight(), List.of(), values, null, Set.of());
    RelNode distinct =
        LogicalAggregate.create(
            projected, List.of(), ImmutableBitSet.range(values.size()), null, List.of());
    RexNode condition = RexUtil.composeConjunction(semi.getCluster().getRexBuilder(), equalities);
    return LogicalJoin.create(left, distinct, List.of(), condition, Set.of(), JoinRelType.INNER);
  }

  private static int width(RelNode rel) {
    return rel.getRowType().getFieldCount();
  }
}
