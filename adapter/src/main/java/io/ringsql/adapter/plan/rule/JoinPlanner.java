package io.ringsql.adapter.plan.rule;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.Dialect;
import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.rule.JoinOrder.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.rules.JoinCommuteRule;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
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
            : lookups.tryJoin(left, right, condition, type, new Slices(costs).from(left));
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
    DrivingSubqueries driving =
        DrivingSubqueries.of(
            top,
            join -> costs.gainsByKeysFrom(join.getLeft(), join.getRight()) || mayGiveSlices(join),
            (read, given, joins) ->
                costs.savesScan(read, given)
                    || (Slices.narrow(read, given)
                        && joins.stream().allMatch(this::mayGiveSlices)));
    if (driving == null) {
      return join(plan(top.getLeft()), top.getRight(), top.getCondition(), JoinRelType.SEMI);
    }
    RelNode planned = plan(driving.joined());
    for (Join semi : driving.rechecks()) {
      planned = join(planned, semi.getRight(), semi.getCondition(), JoinRelType.SEMI);
    }
    return planned;
  }

  /** Says whether the outer side reads partitions, and the subquery has fewer rows than a scan. */
  private boolean mayGiveSlices(Join semi) {
    return lookups != null
        && ReadCost.isKeyed(costs.of(semi.getLeft(), Set.of()))
        && new Slices(costs).from(semi.getLeft()) != Slices.Narrowing.BY_BOUNDS
        && (ReadCost.isKeyed(costs.of(semi.getRight(), Set.of()))
            || new Slices(costs).from(semi.getRight()) != Slices.Narrowing.NONE);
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
