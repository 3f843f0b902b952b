package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.LateralJoin;
import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.algebra.Variable;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Turns each subquery and lateral join into a call of a {@link Subquery}, whose body is planned on
 * its own. What the body takes from outer rows becomes the call's operands.
 */
final class SubqueryLifter {
  private final UnaryOperator<RelNode> makeJoins;
  private final UnaryOperator<RelNode> planBody;
  private final Variables allVariables;
  private int subqueryCount;

  /** The subqueries that {@code makeJoins} turns into joins are not lifted. */
  SubqueryLifter(
      Variables allVariables, UnaryOperator<RelNode> makeJoins, UnaryOperator<RelNode> planBody) {
    this.makeJoins = makeJoins;
    this.allVariables = allVariables;
    this.planBody = planBody;
  }

  RelNode lift(RelNode query) {
    RelNode lifted = liftWithin(makeJoins.apply(query));
    replaceOuterColumns(
        lifted,
        column -> {
          throw SqlState.UNSUPPORTED.error(
              "A subquery cannot refer to the outer column '%s' from this place",
              column.getField().getName());
        });
    return lifted;
  }

  private RelNode liftWithin(RelNode rel) {
    if (rel instanceof Correlate correlate) {
      return lateral(correlate);
    }
    RelNode node = Trees.mapInputs(rel, this::liftWithin);
    RexShuttle lifter =
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            return call(subquery, apply(subquery.getOperands()), node);
          }
        };
    return withoutVariables(node.accept(lifter));
  }

  private RelNode lateral(Correlate correlate) {
    RelNode left = liftWithin(correlate.getLeft());
    RelNode right = correlate.getRight();
    RexCall call =
        call(SqlStdOperatorTable.LATERAL, right, right.getRowType(), List.of(), correlate);
    boolean keepsUnmatched = correlate.getJoinType() == JoinRelType.LEFT;
    return new LateralJoin(left, call, keepsUnmatched, correlate.getRowType());
  }

  private RexCall call(RexSubQuery subquery, List<RexNode> compared, RelNode owner) {
    return switch (subquery.getKind()) {
      case ARRAY_QUERY_CONSTRUCTOR, MULTISET_QUERY_CONSTRUCTOR, MAP_QUERY_CONSTRUCTOR -> {
        RelNode collected = Collect.create(subquery.rel, subquery.getKind(), "collection");
        yield call(
            SqlStdOperatorTable.SCALAR_QUERY, collected, subquery.getType(), compared, owner);
      }
      case EXISTS -> {
        // No column is needed, but Calcite cannot prune below a projection of none.
        RexNode constant = owner.getCluster().getRexBuilder().makeLiteral(true);
        RelNode marks =
            LogicalProject.create(
                subquery.rel, List.of(), List.of(constant), List.of("found"), Set.of());
        yield call(subquery.getOperator(), marks, subquery.getType(), compared, owner);
      }
      default -> call(subquery.getOperator(), subquery.rel, subquery.getType(), compared, owner);
    };
  }

  /** An outer column of a query further out stays an operand, for that query's turn. */
  private RexCall call(
      SqlOperator use, RelNode body, RelDataType type, List<RexNode> compared, RelNode owner) {
    int number = ++subqueryCount;
    Map<RexFieldAccess, Variable> variables = new LinkedHashMap<>();
    RelNode closed =
        replaceOuterColumns(
            liftWithin(makeJoins.apply(body)),
            column -> variables.computeIfAbsent(column, this::newVariable));
    List<RexNode> operands = new ArrayList<>(compared);
    for (RexFieldAccess column : variables.keySet()) {
      CorrelationId row = ((RexCorrelVariable) column.getReferenceExpr()).id;
      operands.add(
          owner.getVariablesSet().contains(row)
              ? inputField(owner, column.getField().getIndex())
              : column);
    }
    Subquery subquery =
        new Subquery(number, use, planBody.apply(closed), List.copyOf(variables.values()));
    return (RexCall) owner.getCluster().getRexBuilder().makeCall(type, subquery, operands);
  }

  private Variable newVariable(RexFieldAccess column) {
    return new Variable(column.getType(), allVariables.nextIndex(), column.getField().getName());
  }

  private static RexNode inputField(RelNode owner, int index) {
    List<RelDataTypeField> fields =
        owner.getInputs().stream().flatMap(in -> in.getRowType().getFieldList().stream()).toList();
    return new RexInputRef(index, fields.get(index).getType());
  }

  private static RelNode replaceOuterColumns(
      RelNode rel, Function<RexFieldAccess, RexNode> change) {
    RexShuttle replacer =
        new RexShuttle() {
          @Override
          public RexNode visitFieldAccess(RexFieldAccess access) {
            return access.getReferenceExpr() instanceof RexCorrelVariable
                ? change.apply(access)
                : super.visitFieldAccess(access);
          }
        };
    return Trees.rewrite(rel, node -> node.accept(replacer));
  }

  /** Calcite's rules hold back from a node that still declares a correlation. */
  private static RelNode withoutVariables(RelNode node) {
    if (node.getVariablesSet().isEmpty()) {
      return node;
    } else if (node instanceof Filter filter) {
      return LogicalFilter.create(filter.getInput(), filter.getCondition());
    } else if (node instanceof Project project) {
      return LogicalProject.create(
          project.getInput(), List.of(), project.getProjects(), project.getRowType(), Set.of());
    }
    Join join = (Join) node;
    return LogicalJoin.create(
        join.getLeft(),
        join.getRight(),
        List.of(),
        join.getCondition(),
        Set.of(),
        join.getJoinType());
  }
}
