package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.LookupKeys;
import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.Probe;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.algebra.Variable;
import io.ringsql.adapter.plan.access.KeyListing;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Keeps a correlated subquery from reading the same rows again for every outer row. Unless the
 * outer values name the rows by their key or an index, the rest of the subquery runs once, under a
 * {@link Probe}.
 */
record CorrelatedFilters(boolean pushdown, Variables variables, ReadCost costs) {

  /** Rewrites a subquery's body. Any other plan has no variables, and is returned as it is. */
  RelNode hash(RelNode body) {
    if (!isCorrelated(body)) {
      return body;
    }
    if (body instanceof Filter filter && isRepeatable(filter.getInput())) {
      Set<Origin> listed = KeyListing.in(filter.getCondition(), filter.getInput(), 0);
      return pushdown && (namesKey(filter, listed) || needsIndex(filter, listed))
          ? filter
          : probe(filter);
    }
    return Trees.mapInputs(body, this::hashOrKeep);
  }

  static boolean isCorrelated(RelNode body) {
    return Trees.nodes(body).anyMatch(CorrelatedFilters::usesVariables);
  }

  /** A total is worth keeping. A bare read stays open to conditions that may name its key. */
  private RelNode hashOrKeep(RelNode input) {
    boolean keep =
        isRepeatable(input) && Trees.nodes(input).anyMatch(node -> node instanceof Aggregate);
    return keep
        ? new Probe(input, input.getCluster().getRexBuilder().makeLiteral(true))
        : hash(input);
  }

  private RelNode probe(Filter filter) {
    List<RexNode> correlated = new ArrayList<>();
    List<RexNode> fixed = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
      (hasVariable(conjunct) || Dependence.isVolatile(conjunct) ? correlated : fixed).add(conjunct);
    }
    RexBuilder rexBuilder = filter.getCluster().getRexBuilder();
    LookupKeys keys = null;
    if (pushdown
        && namesKey(filter, KeyListing.perhapsIn(filter.getCondition(), filter.getInput()))) {
      keys = new LookupKeys(variables.nextIndex(), List.of(), false);
      for (RexNode conjunct : correlated) {
        if (Lookups.canCarry(conjunct)) {
          fixed.add(rexBuilder.makeCall(conjunct.getType(), keys, List.of(conjunct)));
        }
      }
    }
    return new Probe(
        Rewrite.filtered(filter.getInput(), fixed),
        RexUtil.composeConjunction(rexBuilder, correlated),
        keys);
  }

  /** Says whether the filter gives a read its whole partition key, and outer values narrow it. */
  private static boolean namesKey(Filter filter, Set<Origin> listed) {
    RexNode condition = filter.getCondition();
    return RelOptUtil.conjunctions(condition).stream()
        .filter(CorrelatedFilters::hasVariable)
        .flatMap(conjunct -> RelOptUtil.InputFinder.bits(conjunct).asList().stream())
        .map(field -> Origin.of(filter.getInput(), field))
        .anyMatch(
            origins ->
                !origins.isEmpty()
                    && origins.stream().allMatch(origin -> isInListedKey(origin, listed)));
  }

  /** Says whether only outer values, through an index, keep the guard from rejecting the read. */
  private boolean needsIndex(Filter filter, Set<Origin> listed) {
    List<RexNode> fixed =
        RelOptUtil.conjunctions(filter.getCondition()).stream()
            .filter(conjunct -> !hasVariable(conjunct))
            .toList();
    RexNode own = RexUtil.composeConjunction(filter.getCluster().getRexBuilder(), fixed);
    return ReadCost.reads(filter.getInput()).count() == 1
        && costs.isBarredScan(filter.getInput(), KeyListing.perhapsIn(own, filter.getInput()))
        && ReadCost.isKeyed(costs.of(filter.getInput(), listed))
        && !hasIndexedRange(filter, fixed);
  }

  /** Such a range can be read once for all outer rows. */
  private static boolean hasIndexedRange(Filter filter, List<RexNode> fixed) {
    return RelOptUtil.InputFinder.bits(fixed, null).asList().stream()
        .flatMap(field -> Origin.of(filter.getInput(), field).stream())
        .anyMatch(origin -> ReadCost.hasIndexOn(origin.read(), origin.column()::equals));
  }

  private static boolean isInListedKey(Origin origin, Set<Origin> listed) {
    TableRead read = origin.read();
    return origin.column().isKey()
        && read.table().partitionKey().stream()
            .allMatch(key -> listed.contains(new Origin(read, key)) && !key.type().hashesApart());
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
