package io.ringsql.adapter.plan.rule;

import com.google.common.collect.Sets;
import io.ringsql.adapter.analyze.algebra.LookupKeys;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.adapter.type.Domain;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Tells which expressions fail for some rows, as a division does. A plan that computes one for
 * other rows than the query's text suggests could raise an error where there should be none.
 */
public final class Failures {
  private static final Set<SqlKind> SAFE_KINDS =
      Sets.union(
          SqlKind.BINARY_COMPARISON,
          Set.of(
              SqlKind.AND,
              SqlKind.OR,
              SqlKind.NOT,
              SqlKind.CASE,
              SqlKind.ROW,
              SqlKind.SAFE_CAST,
              SqlKind.IS_NULL,
              SqlKind.IS_NOT_NULL,
              SqlKind.IS_TRUE,
              SqlKind.IS_NOT_TRUE,
              SqlKind.IS_FALSE,
              SqlKind.IS_NOT_FALSE));

  private static final Set<String> SAFE_FUNCTIONS =
      Set.of(
          "IN_LIST", "IN_TUPLES", "COALESCE", "NULLIF", "LOWER", "UPPER", "LENGTH", "CHAR_LENGTH");

  /** These fail for every row or for none, if only their first operand depends on the row. */
  private static final Set<String> SAFE_WITH_CONSTANTS =
      Set.of("LIKE", "ILIKE", "SUBSTR", "SUBSTRING", "LEFT", "RIGHT");

  private static final Set<SqlKind> SAFE_AGGREGATES =
      Set.of(SqlKind.COUNT, SqlKind.MIN, SqlKind.MAX);
  private static final Set<SqlKind> SUMS = Set.of(SqlKind.SUM, SqlKind.SUM0, SqlKind.AVG);

  private Failures() {}

  static boolean mayFail(RexNode expression) {
    return Trees.contains(expression, Failures::isRiskyCall);
  }

  /** Says whether a plan may fail for some rows, other than in the values that it returns. */
  public static boolean mayFailOnTheWay(RelNode plan) {
    if (plan instanceof Project project) {
      return Trees.callsAndParameters(project).stream()
              .filter(part -> Subquery.of(part) != null)
              .anyMatch(Failures::isRiskyCall)
          || mayFailOnTheWay(project.getInput());
    }
    return mayFailAnywhere(plan);
  }

  private static boolean mayFailAnywhere(RelNode plan) {
    return Trees.nodes(plan)
        .anyMatch(
            node ->
                Trees.callsAndParameters(node).stream().anyMatch(Failures::isRiskyCall)
                    || (node instanceof Aggregate aggregate
                        && !aggregate.getAggCallList().stream()
                            .allMatch(call -> isSafe(call, aggregate))));
  }

  static boolean isSafe(AggregateCall call, Aggregate aggregate) {
    if (call.getAggregation() instanceof PartialAggregates.Combination combination) {
      return combination.isSafe;
    }

    SqlKind kind = call.getAggregation().getKind();
    if (!SUMS.contains(kind)) {
      return SAFE_AGGREGATES.contains(kind);
    }
    Domain summed =
        Domain.of(
            aggregate
                .getInput()
                .getRowType()
                .getFieldList()
                .get(call.getArgList().get(0))
                .getType());
    // A sum of a wider type than its terms has room for all of them.
    return summed == Domain.DECIMAL || summed != Domain.of(call.getType());
  }

  private static boolean isRiskyCall(RexNode node) {
    if (!(node instanceof RexCall call)
        || RexConstants.isFixed(call)
        || LookupKeys.of(call) != null) {
      return false;
    }
    Subquery subquery = Subquery.of(call);
    if (subquery != null) {
      return (subquery.use().getKind() == SqlKind.SCALAR_QUERY && !isTotal(subquery.body()))
          || mayFailAnywhere(subquery.body());
    }
    List<RexNode> operands = call.getOperands();
    String name = call.getOperator().getName();
    if (call.isA(SqlKind.CAST)) {
      return !Widening.holds(operands.get(0).getType(), call.getType());
    } else if (SAFE_WITH_CONSTANTS.contains(name)) {
      return !operands.stream().skip(1).allMatch(RexConstants::isFixed);
    }
    return !(call.isA(SAFE_KINDS) || SAFE_FUNCTIONS.contains(name));
  }

  private static boolean isTotal(RelNode rel) {
    return rel instanceof Project
        ? isTotal(rel.getInput(0))
        : rel instanceof Aggregate aggregate
            && aggregate.getGroupCount() == 0
            && Aggregate.isSimple(aggregate);
  }
}
