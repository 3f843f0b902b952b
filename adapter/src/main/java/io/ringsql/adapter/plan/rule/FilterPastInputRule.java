package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.LateralJoin;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.algebra.ViewBarrier;
import io.ringsql.adapter.analyze.algebra.Windows;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Moves a filter's conjuncts below a node with one input, where that cannot change the answer.
 * Unlike Calcite's rules for these nodes, it moves a condition on a window's partition columns, and
 * keeps {@code RAND()} and {@code UUID()} from being evaluated twice.
 */
final class FilterPastInputRule extends Rewrite<Filter> {
  private static final int MAX_ADDED_TERMS = 10_000;

  FilterPastInputRule() {
    super(Filter.class);
  }

  @Override
  @Nullable RelNode rewrite(Filter filter, RelNode input) {
    List<RexNode> moved = new ArrayList<>();
    List<RexNode> kept = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
      RexNode below = Dependence.isVolatile(conjunct) ? null : below(input, conjunct);
      if (below != null) {
        moved.add(below);
      } else {
        kept.add(conjunct);
      }
    }
    if (moved.isEmpty()) {
      return null;
    }
    RelNode narrowed = filtered(input.getInput(0), moved);
    return filtered(input.copy(input.getTraitSet(), List.of(narrowed)), kept);
  }

  /** Returns {@code conjunct} over the input of {@code node}, or null if it must stay above. */
  private static @Nullable RexNode below(RelNode node, RexNode conjunct) {
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(conjunct);
    if (node instanceof Project project) {
      RexNode below = RelOptUtil.pushPastProject(conjunct, project);
      // Nested queries that each use a column twice would double the conjunct at each level.
      boolean swells = below.nodeCount() - conjunct.nodeCount() > MAX_ADDED_TERMS;
      return swells || Dependence.isVolatile(below) || !keepsWholeWindows(below, project)
          ? null
          : below;
    }
    if (node instanceof Aggregate aggregate) {
      return belowAggregate(aggregate, conjunct, fields);
    }
    if (node instanceof Sort sort) {
      return sort.fetch == null && sort.offset == null ? conjunct : null;
    }
    if (node instanceof ViewBarrier barrier) {
      return barrier.admits(conjunct) ? conjunct : null;
    }
    if (node instanceof LateralJoin lateral) {
      return fields.length() <= lateral.getInput().getRowType().getFieldCount() ? conjunct : null;
    }
    return null;
  }

  private static boolean keepsWholeWindows(RexNode conjunct, Project project) {
    if (!project.containsOver()) {
      return true;
    }
    return !RexOver.containsOver(conjunct)
        && RelOptUtil.InputFinder.bits(conjunct).asList().stream()
            .allMatch(field -> Windows.arePartitionedBy(project, field));
  }

  /** A grouping set without the conjunct's columns, such as a total, needs every row. */
  private static @Nullable RexNode belowAggregate(
      Aggregate aggregate, RexNode conjunct, ImmutableBitSet fields) {
    if (fields.length() > aggregate.getGroupCount()) {
      return null;
    }
    RexNode below =
        Trees.replaceFields(
            conjunct,
            field -> {
              int column = aggregate.getGroupSet().nth(field.getIndex());
              return RexInputRef.of(column, aggregate.getInput().getRowType());
            });
    ImmutableBitSet columns = RelOptUtil.InputFinder.bits(below);
    return aggregate.getGroupSets().stream()
            .allMatch(set -> !set.isEmpty() && set.contains(columns))
        ? below
        : null;
  }
}
