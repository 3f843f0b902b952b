package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.plan.access.KeyListing;
import io.ringsql.adapter.plan.estimate.JoinGraph;
import io.ringsql.adapter.plan.estimate.JoinSizes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Finds the cheapest way to join two parts of a {@link JoinGraph}. Costs are in nanoseconds. */
final class JoinCosts {
  private static final double BUILD_ROW = 40;
  private static final double BUILD_VALUE = 4;
  private static final double PROBE_ROW = 15;
  private static final double FILTERED_ROW = 3;
  private static final double RESULT_ROW = 15;
  private static final double COMPARED_PAIR = 2;

  /** A small cross product can give the two halves of a key. It must save more than it risks. */
  private static final double SMALL_CROSS_ROWS = 10_000;

  private static final double SMALL_CROSS_RISK = 1e7;

  /** The columns of an input that a set gives values for, if it has any and all of some inputs. */
  private record Link(long anyOf, long allOf, Set<Origin> lists) {}

  private final JoinGraph graph;
  private final JoinSizes sizes;
  private final InputCosts inputs;
  private final int[] widths;
  private final List<List<Link>> links = new ArrayList<>();
  private final List<Long> hashable = new ArrayList<>();
  private final Map<List<Object>, Optional<InputCosts.Lookup>> lookups = new HashMap<>();

  /** {@code wanted} has the fields that are used above the joins. */
  JoinCosts(JoinGraph graph, JoinSizes sizes, InputCosts inputs, ImmutableBitSet wanted) {
    this.widths =
        graph.inputs().stream()
            .mapToInt(input -> input.fields().intersect(wanted).cardinality())
            .toArray();
    this.graph = graph;
    this.sizes = sizes;
    this.inputs = inputs;
    graph.inputs().forEach(input -> links.add(linksOf(input)));
    graph.conditions().stream()
        .filter(each -> isEquality(each.test()))
        .forEach(each -> hashable.add(each.needs()));
  }

  JoinTree ofInput(int index) {
    RelNode rel = graph.inputs().get(index).rel();
    double operators = inputs.ofOperators(rel);
    return new JoinTree(
        1L << index,
        sizes.ofInput(index).rows(),
        0,
        inputs.ofReads(rel) + operators,
        operators,
        null);
  }

  /** Returns null if {@code left} and {@code right} cannot be those sides of a join. */
  @Nullable JoinTree join(JoinTree left, JoinTree right) {
    JoinRelType type = typeOf(right);
    boolean isInner = type == JoinRelType.INNER;
    if (typeOf(left) != JoinRelType.INNER
        || !(isInner || JoinGraph.hasAll(left.set(), graph.prerequisites(right.input())))) {
      return null;
    }
    long set = left.set() | right.set();
    double rows = sizes.rows(set);
    double pairs = isInner ? rows : left.rows() * sizes.matches(right.input());
    boolean hasKeys =
        isInner
            ? hasKeys(left.set(), right.set())
            : graph.inputs().get(right.input()).on().stream().anyMatch(JoinCosts::isEquality);
    double shared = rows * RESULT_ROW + (hasKeys ? 0 : left.rows() * right.rows() * COMPARED_PAIR);
    boolean isCross =
        isInner
            && !hasKeys
            && graph.conditions().stream()
                .noneMatch(each -> spans(each.needs(), left.set(), right.set()));
    int crossProducts =
        left.crossProducts() + right.crossProducts() + (isCross && rows > SMALL_CROSS_ROWS ? 1 : 0);
    shared += isCross ? SMALL_CROSS_RISK : 0;
    // An outer or anti join needs its unmatched left rows, so no keys can filter those.
    double cost =
        hash(right, left, hasKeys && (isInner || type == JoinRelType.SEMI), isInner ? pairs : rows);
    JoinTree.Method method = JoinTree.Method.BUILD_RIGHT;
    // The search tries an inner join both ways round.
    if (!isInner && hasKeys && hash(left, right, true, pairs) < cost) {
      cost = hash(left, right, true, pairs);
      method = JoinTree.Method.BUILD_LEFT;
    }
    InputCosts.Lookup lookup = right.step() == null ? lookup(right.input(), left.set()) : null;
    if (lookup != null) {
      double byKey = left.cost() + lookup.cost(left.rows());
      if (byKey < cost) {
        cost = byKey;
        method = JoinTree.Method.LOOKUP;
      }
    }
    return new JoinTree(
        set, rows, crossProducts, cost + shared, 0, new JoinTree.Step(left, right, method));
  }

  /** Returns the type of a join that has this part on its right. */
  JoinRelType typeOf(JoinTree right) {
    return right.step() == null ? graph.inputs().get(right.input()).type() : JoinRelType.INNER;
  }

  private double hash(JoinTree held, JoinTree streamed, boolean passesKeys, double matched) {
    double kept = passesKeys ? Math.min(1, matched / streamed.rows()) : 1;
    return held.cost()
        + held.rows() * (BUILD_ROW + BUILD_VALUE * width(held.set()))
        + streamed.cost()
        - streamed.filterable() * (1 - kept)
        + streamed.rows() * (FILTERED_ROW + kept * PROBE_ROW);
  }

  private int width(long set) {
    int width = 0;
    for (int input = 0; input < widths.length; input++) {
      width += JoinGraph.has(set, input) ? widths[input] : 0;
    }
    return width;
  }

  private boolean hasKeys(long left, long right) {
    return graph.equalities().stream()
            .anyMatch(each -> (each.inputs() & left) != 0 && (each.inputs() & right) != 0)
        || hashable.stream().anyMatch(needs -> spans(needs, left, right));
  }

  private static boolean spans(long needs, long left, long right) {
    return JoinGraph.hasAll(left | right, needs) && (needs & left) != 0 && (needs & right) != 0;
  }

  private static boolean isEquality(RexNode condition) {
    return condition.isA(SqlKind.EQUALS) || condition.isA(SqlKind.IS_NOT_DISTINCT_FROM);
  }

  private InputCosts.@Nullable Lookup lookup(int input, long left) {
    Set<Origin> given = new HashSet<>();
    for (Link link : links.get(input)) {
      if ((link.anyOf() & left) != 0 && JoinGraph.hasAll(left, link.allOf())) {
        given.addAll(link.lists());
      }
    }
    return given.isEmpty()
        ? null
        : lookups
            .computeIfAbsent(
                List.of(input, given),
                any -> Optional.ofNullable(inputs.ofLookup(graph.inputs().get(input).rel(), given)))
            .orElse(null);
  }

  private List<Link> linksOf(JoinGraph.Input input) {
    RexBuilder rexBuilder = input.rel().getCluster().getRexBuilder();
    List<Link> found = new ArrayList<>();
    for (JoinGraph.EqualFields equal : graph.equalities()) {
      for (int field : equal.fields().intersect(input.fields())) {
        RexNode other = graph.field(equal.fields().except(input.fields()).nth(0));
        RexNode test = rexBuilder.makeCall(SqlStdOperatorTable.EQUALS, graph.field(field), other);
        found.add(new Link(equal.inputs(), 0, KeyListing.in(test, input.rel(), input.offset())));
      }
    }
    for (RexNode test :
        input.isInner()
            ? graph.conditions().stream().map(JoinGraph.Condition::test).toList()
            : input.on()) {
      ImmutableBitSet fields = RelOptUtil.InputFinder.bits(test);
      if (fields.intersects(input.fields()) && Lookups.canCarry(test)) {
        long others = graph.ownersOf(fields.except(input.fields()));
        found.add(new Link(others, others, KeyListing.in(test, input.rel(), input.offset())));
      }
    }
    return found;
  }
}
