package io.ringsql.adapter.plan.rule;

import static java.util.Objects.requireNonNullElse;

import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.estimate.Estimate;
import io.ringsql.adapter.plan.estimate.Estimator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates one input of a join before the join, where that leaves far fewer rows and the join
 * would have kept most of them. The aggregate above then combines the results of those groups.
 */
record EagerAggregates(Estimator estimator) {
  private static final double MIN_ROWS_PER_GROUP = 5;
  private static final double MIN_JOINED_SHARE = 0.5;

  RelNode push(RelNode plan) {
    return Trees.rewrite(
        plan, node -> node instanceof Aggregate aggregate ? split(aggregate) : node);
  }

  private RelNode split(Aggregate aggregate) {
    RelNode source = aggregate.getInput();
    List<? extends RexNode> fields =
        aggregate.getCluster().getRexBuilder().identityProjects(source.getRowType());
    if (source instanceof Project project) {
      fields = project.getProjects();
      source = project.getInput();
    }
    if (!(source instanceof LogicalJoin join)
        || !(join.getJoinType() == JoinRelType.INNER || join.getJoinType() == JoinRelType.LEFT)
        || !RelOptUtil.conjunctions(join.getCondition()).stream()
            .allMatch(EagerAggregates::equatesFields)
        || !fields.stream().allMatch(RexInputRef.class::isInstance)
        || !Aggregate.isSimple(aggregate)
        || aggregate.getAggCallList().isEmpty()
        || !aggregate.getAggCallList().stream().allMatch(EagerAggregates::isSplittable)) {
      return aggregate;
    }
    List<Integer> places = fields.stream().map(field -> ((RexInputRef) field).getIndex()).toList();
    RelNode early = below(aggregate, places, join, 1);
    return requireNonNullElse(early != null ? early : below(aggregate, places, join, 0), aggregate);
  }

  /** {@code places} says where in the join's row each field of the aggregate's input is. */
  private @Nullable RelNode below(Aggregate aggregate, List<Integer> places, Join join, int side) {
    RelNode input = join.getInput(side);
    int start = side * join.getLeft().getRowType().getFieldCount();
    int end = start + input.getRowType().getFieldCount();
    List<Integer> groupKeys = aggregate.getGroupSet().asList().stream().map(places::get).toList();
    ImmutableBitSet keys =
        RelOptUtil.InputFinder.bits(join.getCondition())
            .union(ImmutableBitSet.of(groupKeys))
            .get(start, end)
            .shift(-start);
    Estimate rows = estimator.of(input);
    // Grouping the result of joins would keep them from being ordered with this one.
    if (keys.isEmpty()
        || Trees.nodes(input).anyMatch(Join.class::isInstance)
        || rows.groups(keys) * MIN_ROWS_PER_GROUP > rows.rows()
        || estimator.of(join).rows() < rows.rows() * MIN_JOINED_SHARE) {
      return null;
    }
    boolean isPadded = side == 1 && join.getJoinType() == JoinRelType.LEFT;
    List<AggregateCall> partials = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<Integer> arguments =
          call.getArgList().stream().map(field -> places.get(field) - start).toList();
      // COUNT(*) counts a padded row, which no group stands for.
      if ((isPadded && arguments.isEmpty())
          || arguments.stream().anyMatch(field -> field < 0 || field >= end - start)) {
        return null;
      }
      // A negative count of the former keys has the type inferred anew.
      partials.add(call.adaptTo(input, arguments, -1, -1, keys.cardinality()));
    }
    RelNode grouped = LogicalAggregate.create(input, List.of(), keys, null, partials);
    int growth = grouped.getRowType().getFieldCount() - (end - start);
    IntUnaryOperator moved =
        field ->
            field < start
                ? field
                : field >= end ? field + growth : start + keys.indexOf(field - start);
    RelNode joined =
        join.copy(
            join.getTraitSet(),
            Trees.moveFields(join.getCondition(), moved),
            side == 0 ? grouped : join.getLeft(),
            side == 0 ? join.getRight() : grouped,
            join.getJoinType(),
            false);
    List<RexNode> selected = new ArrayList<>();
    List<AggregateCall> combined = new ArrayList<>();
    groupKeys.forEach(
        key -> selected.add(RexInputRef.of(moved.applyAsInt(key), joined.getRowType())));
    for (AggregateCall call : aggregate.getAggCallList()) {
      int partial = start + keys.cardinality() + combined.size();
      combined.add(PartialAggregates.combining(call, aggregate, List.of(selected.size())));
      selected.add(RexInputRef.of(partial, joined.getRowType()));
    }
    List<String> names =
        selected.stream()
            .map(field -> joined.getRowType().getFieldNames().get(((RexInputRef) field).getIndex()))
            .toList();
    return LogicalAggregate.create(
        Trees.project(joined, selected, SqlValidatorUtil.uniquify(names, true)),
        List.of(),
        ImmutableBitSet.range(groupKeys.size()),
        null,
        combined);
  }

  private static boolean equatesFields(RexNode conjunct) {
    return conjunct instanceof RexCall call
        && call.isA(SqlKind.EQUALS)
        && call.getOperands().stream().allMatch(RexInputRef.class::isInstance);
  }

  /** A sum of floats would be rounded differently. */
  private static boolean isSplittable(AggregateCall call) {
    return !call.isDistinct()
        && !call.hasFilter()
        && call.distinctKeys == null
        && call.getCollation().getKeys().isEmpty()
        && switch (call.getAggregation().getKind()) {
          case COUNT, MIN, MAX -> true;
          case SUM -> SqlTypeUtil.isExactNumeric(call.getType());
          default -> false;
        };
  }
}
