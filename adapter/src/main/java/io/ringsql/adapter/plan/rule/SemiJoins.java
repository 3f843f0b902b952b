package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.JoinComparison;
import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.access.KeyListing;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Turns IN, EXISTS and their negations into semi and anti joins. Without sizes, it does so only
 * where one side can give the other a key. A join can then read by key in batches, in whichever
 * direction serves.
 */
final class SemiJoins {
  private final RexBuilder rexBuilder;
  private final int leftWidth;
  private final boolean bySize;
  private final UnaryOperator<RelNode> convertWithin;
  private final List<RexNode> kept = new ArrayList<>();
  private RelNode input;

  /** The subqueries must use no other outer row than that of {@code input}. */
  SemiJoins(RelNode input, boolean bySize, UnaryOperator<RelNode> convertWithin) {
    this.rexBuilder = input.getCluster().getRexBuilder();
    this.leftWidth = input.getRowType().getFieldCount();
    this.bySize = bySize;
    this.convertWithin = convertWithin;
    this.input = input;
  }

  /** Leaves a correlated query alone, since it would run a join again for every outer row. */
  static RelNode convert(RelNode query) {
    return Decorrelated.isCorrelated(query) ? query : within(query);
  }

  /** Makes joins of some conjuncts, and returns what is left to test above those. */
  List<RexNode> convert(List<RexNode> conjuncts) {
    for (RexNode conjunct : conjuncts) {
      boolean negated = conjunct.isA(SqlKind.NOT);
      RexNode test = negated ? ((RexCall) conjunct).getOperands().get(0) : conjunct;
      boolean joinable = test.isA(SqlKind.IN) || test.isA(SqlKind.EXISTS);
      if (!(joinable
          && test instanceof RexSubQuery subquery
          && join(subquery, negated, conjuncts))) {
        kept.add(conjunct);
      }
    }
    return kept;
  }

  /** Returns the input with the joins so far. */
  RelNode joined() {
    return input;
  }

  private static RelNode within(RelNode query) {
    return Trees.rewrite(
        query,
        node ->
            node instanceof Filter filter
                    && RexUtil.SubQueryFinder.containsSubQuery(filter)
                    && !Decorrelated.isCorrelated(filter)
                ? ofFilter(filter)
                : node);
  }

  private static RelNode ofFilter(Filter filter) {
    SemiJoins joins = new SemiJoins(filter.getInput(), false, SemiJoins::within);
    List<RexNode> kept = joins.convert(RelOptUtil.conjunctions(filter.getCondition()));
    return kept.isEmpty()
        ? joins.input
        : filter.copy(
            filter.getTraitSet(), joins.input, RexUtil.composeConjunction(joins.rexBuilder, kept));
  }

  private boolean join(RexSubQuery subquery, boolean negated, List<RexNode> siblings) {
    Decorrelated parts = Decorrelated.of(subquery.rel);
    if (parts == null) {
      return false;
    }
    RelNode right = parts.rows();
    List<RexNode> compared = subquery.getOperands();
    List<RexNode> values = parts.values().subList(0, compared.size());
    boolean isNotIn = negated && subquery.isA(SqlKind.IN);
    boolean leftHasNulls =
        isNotIn && compared.stream().anyMatch(each -> each.getType().isNullable());
    boolean rightHasNulls = isNotIn && !neverNull(values, right);
    boolean isUncorrelated = !Decorrelated.isCorrelated(subquery.rel);
    boolean isOneSet = isUncorrelated && values.size() == 1;
    // A row that may be equal, since one of them is null, rules out the outer row too.
    boolean matchesNulls = (leftHasNulls || rightHasNulls) && !isOneSet;

    List<RexNode> conditions = new ArrayList<>();
    parts
        .conditions()
        .forEach(each -> conditions.add(Decorrelated.overJoin(each, input.getRowType())));
    for (int i = 0; i < values.size(); i++) {
      RexNode equal =
          rexBuilder.makeCall(
              SqlStdOperatorTable.EQUALS,
              compared.get(i),
              Decorrelated.overJoin(values.get(i), input.getRowType()));
      conditions.add(
          matchesNulls ? rexBuilder.makeCall(SqlStdOperatorTable.IS_NOT_FALSE, equal) : equal);
    }
    RexNode condition = RexUtil.composeConjunction(rexBuilder, conditions);
    if (Trees.contains(condition, RexSubQuery.class::isInstance)
        || Dependence.isVolatile(condition)) {
      return false;
    }
    boolean pays =
        bySize
            ? comparesSides(conditions) && (!(leftHasNulls || rightHasNulls) || isRepeatable(right))
            : !rightHasNulls
                && !matchesNulls
                && (givesKey(condition, right, leftWidth)
                    || (!negated && givesKey(condition, input, 0))
                    || (isUncorrelated && givesSlice(condition, right, leftWidth, List.of()))
                    || (isUncorrelated && !negated && givesSlice(condition, input, 0, siblings)));
    if (!pays) {
      return false;
    }
    if (leftHasNulls && isOneSet) {
      // A null is "not in" only what is empty.
      RexNode isValue = rexBuilder.makeCall(SqlStdOperatorTable.IS_NOT_NULL, compared.get(0));
      kept.add(
          rexBuilder.makeCall(SqlStdOperatorTable.OR, isValue, isEmpty(withDuplicates(right))));
    }
    if (rightHasNulls && isOneSet) {
      // Nothing is "not in" what holds a null.
      kept.add(
          isEmpty(
              LogicalFilter.create(
                  right, rexBuilder.makeCall(SqlStdOperatorTable.IS_NULL, values.get(0)))));
    }
    JoinRelType type = negated ? JoinRelType.ANTI : JoinRelType.SEMI;
    input =
        LogicalJoin.create(input, convertWithin.apply(right), List.of(), condition, Set.of(), type);
    return true;
  }

  private RexNode isEmpty(RelNode rows) {
    return rexBuilder.makeCall(SqlStdOperatorTable.NOT, RexSubQuery.exists(rows));
  }

  /** Says whether a join can find its pairs by hashing or sorting. */
  private boolean comparesSides(List<RexNode> conditions) {
    return conditions.stream()
        .anyMatch(
            each ->
                (each.isA(SqlKind.EQUALS)
                        || each.isA(SqlKind.IS_NOT_DISTINCT_FROM)
                        || each.isA(SqlKind.ORDER_COMPARISON))
                    && JoinComparison.of(each, leftWidth, rexBuilder) != null);
  }

  /** Says whether a second run is sure to give the same rows, which a limit among ties is not. */
  private static boolean isRepeatable(RelNode rows) {
    return Trees.withSubqueries(rows)
        .noneMatch(
            node ->
                node instanceof Sort
                    || (node instanceof Project project && project.containsOver()));
  }

  private static boolean givesKey(RexNode condition, RelNode side, int offset) {
    return KeyListing.in(condition, side, offset).stream()
        .anyMatch(
            origin -> origin.findsRows() && origin.column().role() != TableColumn.Role.CLUSTERING);
  }

  /** Says whether a condition lists clustering values in partitions that other conditions name. */
  private static boolean givesSlice(
      RexNode condition, RelNode side, int offset, List<RexNode> above) {
    Set<Origin> named = new HashSet<>();
    above.stream()
        .filter(each -> !Trees.contains(each, RexSubQuery.class::isInstance))
        .forEach(each -> named.addAll(KeyListing.in(each, side, 0)));
    for (RelNode node : Trees.nodes(side).toList()) {
      if (node instanceof Filter filter && Trees.subqueries(filter).isEmpty()) {
        named.addAll(KeyListing.in(filter.getCondition(), filter.getInput(), 0));
      }
    }
    return KeyListing.in(condition, side, offset).stream()
        .anyMatch(
            origin ->
                origin.column().role() == TableColumn.Role.CLUSTERING
                    && origin.read().table().partitionKey().stream()
                        .allMatch(key -> named.contains(new Origin(origin.read(), key))));
  }

  private static boolean neverNull(List<RexNode> values, RelNode subquery) {
    return values.stream()
        .allMatch(value -> !value.getType().isNullable() || isWholeKey(value, subquery));
  }

  /** A partition key of one column has a value, even in a table whose other keys may have none. */
  private static boolean isWholeKey(RexNode value, RelNode subquery) {
    return value instanceof RexInputRef field
        && Trees.nodes(subquery).noneMatch(SetOp.class::isInstance)
        && Origin.of(subquery, field.getIndex()).stream().anyMatch(Origin::isWholePartitionKey);
  }

  /** Strips what cannot change whether there are rows, so that the first row read can tell. */
  private static RelNode withDuplicates(RelNode subquery) {
    boolean keepsSomeRow =
        subquery instanceof Project
            || (subquery instanceof Aggregate aggregate
                && Aggregate.isSimple(aggregate)
                && aggregate.getGroupCount() > 0);
    return keepsSomeRow ? withDuplicates(subquery.getInput(0)) : subquery;
  }
}
