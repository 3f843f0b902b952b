package io.ringsql.adapter.rule;

import io.ringsql.adapter.algebra.Dependence;
import io.ringsql.adapter.algebra.Origin;
import io.ringsql.adapter.algebra.Probe;
import io.ringsql.adapter.algebra.TableRead;
import io.ringsql.adapter.algebra.Trees;
import io.ringsql.adapter.algebra.Variable;
import io.ringsql.adapter.expression.RingOperators;
import io.ringsql.storage.schema.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Keeps a correlated subquery from reading the same rows again for every outer row. Unless the
 * outer values name the rows by their key, the rest of the subquery runs once, under a {@link
 * Probe}.
 */
final class CorrelatedFilters {
  private CorrelatedFilters() {}

  /** Rewrites a subquery's body. Any other plan has no variables, and is returned as it is. */
  static RelNode hash(RelNode body, boolean pushdown) {
    if (Trees.nodes(body).noneMatch(CorrelatedFilters::usesVariables)) {
      return body;
    }
    if (body instanceof Filter filter && isRepeatable(filter.getInput())) {
      return pushdown && namesKey(filter) ? filter : probe(filter);
    }
    return Trees.mapInputs(body, input -> hashOrKeep(input, pushdown));
  }

  /** A total is worth keeping. A bare read stays open to conditions that may name its key. */
  private static RelNode hashOrKeep(RelNode input, boolean pushdown) {
    boolean keep =
        isRepeatable(input) && Trees.nodes(input).anyMatch(node -> node instanceof Aggregate);
    return keep
        ? new Probe(input, input.getCluster().getRexBuilder().makeLiteral(true))
        : hash(input, pushdown);
  }

  private static RelNode probe(Filter filter) {
    List<RexNode> correlated = new ArrayList<>();
    List<RexNode> fixed = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
      (hasVariable(conjunct) || Dependence.isVolatile(conjunct) ? correlated : fixed).add(conjunct);
    }
    return new Probe(
        Rewrite.filtered(filter.getInput(), fixed),
        RexUtil.composeConjunction(filter.getCluster().getRexBuilder(), correlated));
  }

  /** Says whether the filter gives a read its whole partition key, and outer values narrow it. */
  private static boolean namesKey(Filter filter) {
    RexNode condition = filter.getCondition();
    return RelOptUtil.conjunctions(condition).stream()
        .filter(CorrelatedFilters::hasVariable)
        .flatMap(conjunct -> RelOptUtil.InputFinder.bits(conjunct).asList().stream())
        .map(field -> Origin.of(filter.getInput(), field))
        .anyMatch(
            origins ->
                !origins.isEmpty()
                    && origins.stream().allMatch(origin -> isInListedKey(origin, filter)));
  }

  private static boolean isInListedKey(Origin origin, Filter filter) {
    TableRead read = origin.read();
    return origin.column().isKey()
        && read.table().partitionKey().stream()
            .allMatch(key -> lists(filter.getCondition(), filter.getInput(), read, key));
  }

  /** Says whether a condition holds only for some listed values of a read's column. */
  private static boolean lists(RexNode condition, RelNode input, TableRead read, Column key) {
    if (!(condition instanceof RexCall call)) {
      return false;
    } else if (call.isA(SqlKind.AND)) {
      return call.getOperands().stream().anyMatch(term -> lists(term, input, read, key));
    } else if (call.isA(SqlKind.OR)) {
      return call.getOperands().stream().allMatch(term -> lists(term, input, read, key));
    }
    boolean isList =
        call.isA(SqlKind.EQUALS)
            || call.isA(SqlKind.IS_NOT_DISTINCT_FROM)
            || call.op.equals(RingOperators.IN_LIST);
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(call);
    return isList
        && fields.cardinality() == 1
        && Origin.of(input, fields.nth(0)).contains(new Origin(read, key));
  }

  /** A {@code TableScan} is a recursion's working table, which changes with each step. */
  private static boolean isRepeatable(RelNode rel) {
    return Trees.nodes(rel)
        .noneMatch(
            node ->
                node instanceof TableScan
                    || usesVariables(node)
                    || Trees.callsAndParameters(node).stream().anyMatch(Dependence::isVolatile));
  }

  private static boolean usesVariables(RelNode node) {
    return Trees.callsAndParameters(node).stream().anyMatch(Variable.class::isInstance);
  }

  private static boolean hasVariable(RexNode node) {
    return Trees.contains(node, Variable.class::isInstance);
  }
}
