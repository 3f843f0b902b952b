package io.ringsql.adapter.plan.rule;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.Dialect;
import io.ringsql.adapter.analyze.algebra.JoinComparison;
import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.access.KeyListing;
import io.ringsql.adapter.plan.rule.JoinOrder.Side;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.rules.JoinCommuteRule;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides, from the top down, the order of each join's inputs and which of them are looked up.
 * Without {@code lookups}, every join reads both its sides whole.
 */
record JoinPlanner(ReadCost costs, @Nullable Lookups lookups) {

  RelNode plan(RelNode rel) {
    if (!(rel instanceof LogicalJoin join)) {
      return Trees.mapInputs(rel, this::plan);
    }
    return switch (join.getJoinType()) {
      case INNER -> innerRun(join);
      case SEMI -> semi(join);
      case LEFT, ANTI ->
          join(plan(join.getLeft()), join.getRight(), join.getCondition(), join.getJoinType());
      case RIGHT -> plan(requireNonNull(JoinCommuteRule.swap(join, true, builder(join))));
      default -> Trees.mapInputs(rel, this::plan);
    };
  }

  /** Joins a planned left side to a right side that is planned once it knows of any lookup. */
  private RelNode join(RelNode left, RelNode right, RexNode condition, JoinRelType type) {
    LookupJoin lookup =
        lookups == null
            ? null
            : lookups.tryJoin(left, right, condition, type, Lookups.Narrowing.NONE);
    return lookup == null
        ? LogicalJoin.create(left, plan(right), List.of(), condition, Set.of(), type)
        : lookup.copy(lookup.getTraitSet(), List.of(left, plan(lookup.getRight())));
  }

  private RelNode innerRun(Join top) {
    List<Side> sides = new ArrayList<>();
    List<RexNode> conditions = new ArrayList<>();
    collect(top, 0, sides, conditions);
    if (lookups != null) {
      // No sooner, since Calcite's rules drop equalities that others imply.
      conditions.addAll(Equalities.pastPartsOfKeys(conditions, top));
    }
    RexBuilder rexBuilder = top.getCluster().getRexBuilder();
    List<Integer> placed = new ArrayList<>();
    RelNode joined = null;
    for (Side side : JoinOrder.of(sides, conditions, costs)) {
      side.fields().forEach(placed::add);
      if (joined == null) {
        joined = plan(side.rel());
        continue;
      }
      ImmutableBitSet available = ImmutableBitSet.of(placed);
      List<RexNode> ready =
          conditions.stream()
              .filter(each -> available.contains(RelOptUtil.InputFinder.bits(each)))
              .toList();
      conditions.removeAll(ready);
      RexNode condition = over(placed, RexUtil.composeConjunction(rexBuilder, ready));
      joined = join(joined, side.rel(), condition, JoinRelType.INNER);
    }
    return withFields(requireNonNull(joined), placed, top.getRowType());
  }

  private static void collect(RelNode rel, int offset, List<Side> sides, List<RexNode> conditions) {
    if (rel instanceof LogicalJoin join && join.getJoinType() == JoinRelType.INNER) {
      collect(join.getLeft(), offset, sides, conditions);
      collect(join.getRight(), offset + width(join.getLeft()), sides, conditions);
      conditions.addAll(RelOptUtil.conjunctions(RexUtil.shift(join.getCondition(), offset)));
    } else {
      sides.add(new Side(rel, ImmutableBitSet.range(offset, offset + width(rel))));
    }
  }

  /** Where subqueries give the outer table's key, their distinct values drive an inner join. */
  private RelNode semi(Join top) {
    Deque<Join> stack = new ArrayDeque<>();
    RelNode outer = top;
    Set<Origin> given = new HashSet<>();
    // Each of several subqueries may give one part of the key.
    while (outer instanceof LogicalJoin join
        && join.getJoinType() == JoinRelType.SEMI
        && costs.gainsByKeysFrom(join.getLeft(), join.getRight())) {
      stack.push(join);
      outer = join.getLeft();
      List<RexNode> equalities = equalities(join);
      // A subquery that tests more is planned twice, which must not double again at each level.
      if (equalities.isEmpty() || (testsMore(join) && hasSemiJoin(join.getRight()))) {
        break;
      }
      equalities.forEach(each -> given.addAll(KeyListing.in(each, join.getLeft(), 0)));
      if (ReadCost.reads(outer).anyMatch(read -> costs.savesScan(read, given))) {
        return drivenBySubqueries(outer, stack);
      }
    }
    return join(plan(top.getLeft()), top.getRight(), top.getCondition(), JoinRelType.SEMI);
  }

  private RelNode drivenBySubqueries(RelNode outer, Collection<Join> semiJoins) {
    RelNode inner = outer;
    for (Join semi : semiJoins) {
      inner = joinDistinctValues(inner, semi);
    }
    RelNode planned =
        plan(withFields(inner, ImmutableBitSet.range(width(outer)).asList(), outer.getRowType()));
    for (Join semi : semiJoins) {
      if (testsMore(semi)) {
        planned = join(planned, semi.getRight(), semi.getCondition(), JoinRelType.SEMI);
      }
    }
    return planned;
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

  /** Projects a join whose fields are those of {@code rowType} in the order {@code placed}. */
  private static RelNode withFields(RelNode joined, List<Integer> placed, RelDataType rowType) {
    List<RexNode> fields = new ArrayList<>();
    for (int field = 0; field < rowType.getFieldCount(); field++) {
      fields.add(over(placed, RexInputRef.of(field, rowType)));
    }
    return LogicalProject.create(joined, List.of(), fields, rowType, Set.of());
  }

  private static RexNode over(List<Integer> placed, RexNode node) {
    return Trees.moveFields(node, placed::indexOf);
  }

  private static RelBuilder builder(RelNode rel) {
    return Dialect.relBuilder().create(rel.getCluster(), null);
  }

  private static int width(RelNode rel) {
    return rel.getRowType().getFieldCount();
  }
}
