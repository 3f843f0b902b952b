package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import io.ringsql.adapter.analyze.algebra.DeferredOperator;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.storage.error.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.validate.AggregatingSelectScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidator;

/**
 * A query with GROUP BY or aggregates, while it is converted. The subqueries in its select list and
 * HAVING can use its keys, but Calcite would have them read the wrong field of the grouped row. So
 * each use is a placeholder until Calcite is done with the query, and then a correlated field.
 */
final class GroupedQuery {
  private final SelectScope tables;
  private final AggregatingSelectScope groups;
  private final RexBuilder builder;
  private final Function<SqlIdentifier, RexNode> keys;
  private final CorrelationId row;
  private final Map<SqlOperator, Integer> fields = new HashMap<>();

  /** Takes what converts a key, as the query's own select list would. */
  GroupedQuery(
      SqlValidator validator,
      SqlSelect select,
      RelOptCluster cluster,
      Function<SqlIdentifier, RexNode> keys) {
    this.tables = requireNonNull(validator.getRawSelectScope(select));
    this.groups = (AggregatingSelectScope) validator.getSelectScope(select);
    this.builder = cluster.getRexBuilder();
    this.keys = keys;
    this.row = cluster.createCorrel();
  }

  boolean hasColumn(SqlQualified column) {
    return tables.getChildren().contains(column.namespace);
  }

  /** Returns the placeholder for a key, or for a field of a key that is a row. */
  RexNode use(SqlIdentifier column) {
    if (groups.resolved.get().isGroupingExpr(column)) {
      RexInputRef key = (RexInputRef) keys.apply(column);
      SqlOperator placeholder = new Placeholder(row + "." + key.getIndex());
      fields.put(placeholder, key.getIndex());
      return builder.makeCall(key.getType(), placeholder, List.of());
    } else if (column.names.size() > 2) {
      return builder.makeFieldAccess(
          use(column.skipLast(1)), column.names.get(column.names.size() - 1), true);
    }
    throw Errors.at(
        column,
        SqlState.INVALID_STATEMENT.error(
            "A subquery uses '%s', which is not being grouped", column));
  }

  /** Replaces the placeholders in the select list and HAVING, which are the top of {@code rel}. */
  RelNode correlate(RelNode rel) {
    if (fields.isEmpty() || !(rel instanceof Project || rel instanceof Filter)) {
      return rel;
    }
    RelNode node = Trees.mapInputs(rel, this::correlate);
    RelNode correlated = node.accept(new Replacer(node.getInput(0).getRowType()));
    if (correlated.equals(node)) {
      return node;
    }
    return correlated instanceof Project project
        ? LogicalProject.create(
            project.getInput(), List.of(), project.getProjects(), project.getRowType(), Set.of(row))
        : LogicalFilter.create(
            correlated.getInput(0), ((Filter) correlated).getCondition(), ImmutableSet.of(row));
  }

  private final class Replacer extends RexShuttle {
    private final RelDataType rowType;

    Replacer(RelDataType rowType) {
      this.rowType = rowType;
    }

    @Override
    public RexNode visitCall(RexCall call) {
      Integer field = fields.get(call.getOperator());
      return field == null
          ? super.visitCall(call)
          : builder.makeFieldAccess(builder.makeCorrel(rowType, row), field);
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subquery) {
      RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subquery);
      RelNode body = Trees.rewrite(visited.rel, node -> node.accept(this));
      return body.equals(visited.rel) ? visited : visited.clone(body);
    }
  }

  private static final class Placeholder extends SqlSpecialOperator implements DeferredOperator {
    Placeholder(String name) {
      super(name, SqlKind.OTHER_FUNCTION);
    }
  }
}
