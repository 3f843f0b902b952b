package io.ringsql.adapter.rule;

import io.ringsql.adapter.algebra.TableRead;
import io.ringsql.adapter.algebra.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Orders a run of inner joins so that each table meets one that it has a condition with. There are
 * no statistics to search by, so the order is greedy, and otherwise the written one.
 */
final class JoinOrder {
  /** One input of the run, and the fields that it has among all of theirs. */
  private record Side(RelNode rel, ImmutableBitSet fields) {}

  private record Link(RexNode condition, ImmutableBitSet fields) {}

  private final List<Side> waiting = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();
  private final List<Integer> placedFields = new ArrayList<>();

  private JoinOrder() {}

  static RelNode apply(RelNode rel) {
    if (!isInner(rel)) {
      return Trees.mapInputs(rel, JoinOrder::apply);
    }
    JoinOrder order = new JoinOrder();
    order.collect(rel, 0);
    return order.build(rel.getRowType());
  }

  private static boolean isInner(RelNode rel) {
    return rel instanceof Join join && join.getJoinType() == JoinRelType.INNER;
  }

  private void collect(RelNode rel, int offset) {
    if (!isInner(rel)) {
      int width = rel.getRowType().getFieldCount();
      waiting.add(new Side(apply(rel), ImmutableBitSet.range(offset, offset + width)));
      return;
    }
    Join join = (Join) rel;
    collect(join.getLeft(), offset);
    collect(join.getRight(), offset + join.getLeft().getRowType().getFieldCount());
    for (RexNode conjunct : RelOptUtil.conjunctions(RexUtil.shift(join.getCondition(), offset))) {
      links.add(new Link(conjunct, RelOptUtil.InputFinder.bits(conjunct)));
    }
  }

  private RelNode build(RelDataType rowType) {
    RelNode joined = place(next()).rel();
    RexBuilder rexBuilder = joined.getCluster().getRexBuilder();
    while (!waiting.isEmpty()) {
      RelNode right = place(next()).rel();
      ImmutableBitSet available = ImmutableBitSet.of(placedFields);
      List<RexNode> conditions = new ArrayList<>();
      for (Iterator<Link> open = links.iterator(); open.hasNext(); ) {
        Link link = open.next();
        if (available.contains(link.fields())) {
          conditions.add(overPlacedFields(link.condition()));
          open.remove();
        }
      }
      RexNode condition = RexUtil.composeConjunction(rexBuilder, conditions);
      joined = LogicalJoin.create(joined, right, List.of(), condition, Set.of(), JoinRelType.INNER);
    }
    List<RexNode> fields = new ArrayList<>();
    for (int field = 0; field < rowType.getFieldCount(); field++) {
      fields.add(overPlacedFields(RexInputRef.of(field, rowType)));
    }
    return LogicalProject.create(joined, List.of(), fields, rowType, Set.of());
  }

  private Side next() {
    return Collections.max(
        waiting, Comparator.comparingInt(this::connection).thenComparing(JoinOrder::isFiltered));
  }

  private Side place(Side side) {
    waiting.remove(side);
    side.fields().forEach(placedFields::add);
    return side;
  }

  /** Rates the best condition that joining {@code side} next would let us apply. */
  private int connection(Side side) {
    ImmutableBitSet available = side.fields().union(ImmutableBitSet.of(placedFields));
    int best = 0;
    for (Link link : links) {
      if (available.contains(link.fields()) && link.fields().intersects(side.fields())) {
        best = Math.max(best, link.condition().isA(SqlKind.EQUALS) ? 2 : 1);
      }
    }
    return best;
  }

  private static boolean isFiltered(Side side) {
    return Trees.nodes(side.rel())
        .anyMatch(
            node ->
                node instanceof Filter
                    || (node instanceof TableRead read && !read.conjuncts().isEmpty()));
  }

  private RexNode overPlacedFields(RexNode node) {
    return node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef field) {
            return new RexInputRef(placedFields.indexOf(field.getIndex()), field.getType());
          }
        });
  }
}
