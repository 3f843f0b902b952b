package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * A subquery, split into rows that are the same for every outer row and what depends on that row.
 * Its expressions are over the fields of {@code rows}, and may use the outer row. A value that
 * holds a further subquery is of no use, since that may refer to a row which is gone.
 *
 * @param values the subquery's columns
 * @param conditions what a row must meet to be one of the subquery's
 */
record Decorrelated(RelNode rows, List<RexNode> values, List<RexNode> conditions) {

  /** Returns null if the outer row is used elsewhere than in the select list and WHERE. */
  static @Nullable Decorrelated of(RelNode subquery) {
    RexBuilder rexBuilder = subquery.getCluster().getRexBuilder();
    if (!isCorrelated(subquery)) {
      return new Decorrelated(
          subquery, List.copyOf(rexBuilder.identityProjects(subquery.getRowType())), List.of());
    }
    Decorrelated input =
        subquery instanceof Filter
                || (subquery instanceof Project project && !project.containsOver())
            ? of(subquery.getInput(0))
            : null;
    if (input == null) {
      return null;
    } else if (subquery instanceof Project project) {
      return new Decorrelated(
          input.rows,
          project.getProjects().stream().map(input::substitute).toList(),
          input.conditions);
    }
    Filter where = (Filter) subquery;
    boolean isLowest = !isCorrelated(where.getInput());
    List<RexNode> local = new ArrayList<>();
    List<RexNode> conditions = new ArrayList<>(input.conditions);
    for (RexNode conjunct : RelOptUtil.conjunctions(where.getCondition())) {
      if (isLowest && !usesOuterRow(conjunct)) {
        local.add(conjunct);
      } else {
        conditions.add(input.substitute(conjunct));
      }
    }
    RelNode rows =
        local.isEmpty()
            ? input.rows
            : where.copy(
                where.getTraitSet(), input.rows, RexUtil.composeConjunction(rexBuilder, local));
    return isCorrelated(rows)
            || conditions.stream()
                .anyMatch(each -> Trees.contains(each, RexSubQuery.class::isInstance))
        ? null
        : new Decorrelated(rows, input.values, conditions);
  }

  static boolean isCorrelated(RelNode rel) {
    return !RelOptUtil.getVariablesUsed(rel).isEmpty();
  }

  /** Says whether a value can be computed from one of the rows alone. */
  static boolean isLocal(RexNode value) {
    return !usesOuterRow(value) && !Trees.contains(value, RexSubQuery.class::isInstance);
  }

  private static boolean usesOuterRow(RexNode expression) {
    return Trees.contains(expression, RexCorrelVariable.class::isInstance);
  }

  /** Restates one of the expressions over the outer row, followed by one of {@code rows}. */
  static RexNode overJoin(RexNode inner, RelDataType outer) {
    return RexUtil.shift(inner, outer.getFieldCount())
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitFieldAccess(RexFieldAccess access) {
                return access.getReferenceExpr() instanceof RexCorrelVariable
                    ? RexInputRef.of(access.getField().getIndex(), outer)
                    : super.visitFieldAccess(access);
              }
            });
  }

  private RexNode substitute(RexNode overValues) {
    return Trees.replaceFields(overValues, field -> values.get(field.getIndex()));
  }
}
