package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.LookupKeys;
import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.algebra.Variable;
import io.ringsql.adapter.plan.access.KeyListing;
import io.ringsql.storage.schema.TableColumn;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Makes a join a {@link LookupJoin} where its left side gives the key of a read on its right. */
record Lookups(ReadCost costs, Variables variables, UnaryOperator<RelNode> pushFilters) {

  /** Says whether a join's condition gives the same answer in a read as it does in the join. */
  static boolean canCarry(RexNode condition) {
    return !Dependence.isVolatile(condition)
        && !Trees.contains(condition, part -> Subquery.of(part) != null);
  }

  /**
   * Returns null if the right side needs no lookup, or can have none.
   *
   * @param slices what may narrow a right side that has its partition keys already
   */
  @Nullable LookupJoin tryJoin(
      RelNode left, RelNode right, RexNode condition, JoinRelType type, Slices.Narrowing slices) {
    int leftWidth = left.getRowType().getFieldCount();
    List<RexNode> conjuncts = RelOptUtil.conjunctions(condition);
    List<RexNode> carried = bestToCarry(conjuncts, right, leftWidth, slices);
    if (carried.isEmpty()) {
      return null;
    }
    boolean firstRowSuffices =
        !type.projectsRight() && namesOnlyPartitions(conjuncts, right, leftWidth);
    RexBuilder rexBuilder = left.getCluster().getRexBuilder();
    RexNode narrowing = RexUtil.composeConjunction(rexBuilder, carried);
    Map<Integer, Variable> fromLeft = new LinkedHashMap<>();
    RexNode overRight =
        Trees.replaceFields(
            narrowing,
            field ->
                field.getIndex() >= leftWidth
                    ? new RexInputRef(field.getIndex() - leftWidth, field.getType())
                    : fromLeft.computeIfAbsent(
                        field.getIndex(),
                        i -> variables.next(left.getRowType().getFieldList().get(i))));
    LookupKeys keys =
        new LookupKeys(variables.nextIndex(), List.copyOf(fromLeft.values()), firstRowSuffices);
    RexNode call = rexBuilder.makeCall(narrowing.getType(), keys, List.of(overRight));
    return new LookupJoin(
        left,
        pushFilters.apply(LogicalFilter.create(right, call)),
        condition,
        type,
        new LookupJoin.Lookup(narrowing, List.copyOf(fromLeft.keySet()), keys.batchVariable()));
  }

  /** Picks the read of the right side to look up, and returns the conjuncts that narrow it. */
  private List<RexNode> bestToCarry(
      List<RexNode> conjuncts, RelNode right, int leftWidth, Slices.Narrowing slices) {
    boolean isKeyed = ReadCost.isKeyed(costs.of(right, Set.of()));
    if (isKeyed && slices == Slices.Narrowing.NONE) {
      return List.of();
    }
    List<RexNode> carried = List.of();
    int best = Integer.MAX_VALUE;
    for (TableRead read : ReadCost.reads(right).toList()) {
      List<RexNode> onRead =
          conjuncts.stream().filter(each -> narrows(each, read, right, leftWidth)).toList();
      Set<Origin> given = new HashSet<>();
      boolean byBounds = isKeyed && slices == Slices.Narrowing.BY_BOUNDS;
      for (RexNode each : onRead) {
        given.addAll(
            byBounds
                ? KeyListing.boundedIn(each, right, leftWidth)
                : KeyListing.in(each, right, leftWidth));
      }
      if ((isKeyed ? Slices.narrow(read, given) : costs.savesScan(read, given))
          && costs.of(right, given) < best) {
        best = costs.of(right, given);
        carried = onRead;
      }
    }
    return carried;
  }

  /** Says whether a conjunct compares the left side with only key or indexed columns of a read. */
  private static boolean narrows(RexNode conjunct, TableRead read, RelNode right, int leftWidth) {
    List<Integer> fields = RelOptUtil.InputFinder.bits(conjunct).asList();
    List<Integer> rightFields = fields.stream().filter(field -> field >= leftWidth).toList();
    return canCarry(conjunct)
        && !rightFields.isEmpty()
        && rightFields.size() < fields.size()
        && rightFields.stream()
            .map(field -> Origin.of(right, field - leftWidth))
            .allMatch(
                origins ->
                    origins.stream().anyMatch(origin -> origin.read().equals(read))
                        && origins.stream().allMatch(Lookups::isKeyOrIndexed));
  }

  /** The index may be on a collection's parts, which only some conditions list. */
  private static boolean isKeyOrIndexed(Origin origin) {
    return origin.column().isKey()
        || origin.read().indexes().stream()
            .anyMatch(index -> index.column().equals(origin.column().name()));
  }

  private static boolean namesOnlyPartitions(
      List<RexNode> conjuncts, RelNode right, int leftWidth) {
    return Trees.nodes(right)
            .allMatch(
                node ->
                    node instanceof TableRead
                        || (node instanceof LogicalProject project && !project.containsOver()))
        && RelOptUtil.InputFinder.bits(conjuncts, null).asList().stream()
            .filter(field -> field >= leftWidth)
            .map(field -> Origin.of(right, field - leftWidth))
            .allMatch(
                origins ->
                    origins.stream()
                        .anyMatch(
                            origin -> origin.column().role() == TableColumn.Role.PARTITION_KEY));
  }
}
