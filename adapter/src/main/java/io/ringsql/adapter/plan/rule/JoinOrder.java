package io.ringsql.adapter.plan.rule;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.plan.access.KeyListing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Orders a run of inner joins. Without sizes, it tries each input as the first and goes on
 * greedily, and keeps the order with the fewest scans.
 */
final class JoinOrder {
  /** One input of the run, and the fields that it has among all of theirs. */
  record Side(RelNode rel, ImmutableBitSet fields) {}

  /** One of the run's conditions, as it bears on one side. */
  private record Link(ImmutableBitSet needs, boolean isEquality, Set<Origin> lists) {}

  /** A step is {@code unfiltered} if it gives a row for every row of a scanned table. */
  private record Step(Side side, int cost, int connection, boolean unfiltered) {}

  private record Route(List<Side> sides, long cost) {}

  private final ReadCost costs;
  private final Map<Side, List<Link>> links = new LinkedHashMap<>();
  private final Map<List<Object>, Integer> knownCosts = new HashMap<>();

  private final Set<Side> unfilteredSides;

  private JoinOrder(List<Side> sides, List<RexNode> conditions, ReadCost costs) {
    this.costs = costs;
    this.unfilteredSides =
        sides.stream()
            .filter(side -> ReadCost.isUnfiltered(side.rel()))
            .collect(Collectors.toSet());
    sides.forEach(side -> links.put(side, new ArrayList<>()));
    for (RexNode condition : conditions) {
      ImmutableBitSet fields = RelOptUtil.InputFinder.bits(condition);
      for (Side side : sides) {
        if (fields.intersects(side.fields())) {
          Set<Origin> lists =
              Lookups.canCarry(condition)
                  ? KeyListing.in(condition, side.rel(), side.fields().nth(0))
                  : Set.of();
          linksOf(side)
              .add(new Link(fields.except(side.fields()), condition.isA(SqlKind.EQUALS), lists));
        }
      }
    }
  }

  static List<Side> of(List<Side> sides, List<RexNode> conditions, ReadCost costs) {
    JoinOrder order = new JoinOrder(sides, conditions, costs);
    // Of orders that cost the same, one that can narrow a partition should not start with it.
    Slices slices = new Slices(costs);
    Set<Side> narrowable =
        sides.stream()
            .filter(
                side ->
                    !side.fields().isEmpty()
                        && conditions.stream()
                            .anyMatch(
                                each ->
                                    slices
                                        .wholePartitions(each, side.rel(), side.fields().nth(0))
                                        .findAny()
                                        .isPresent()))
            .collect(Collectors.toSet());
    List<Side> starts = sides.stream().sorted(Comparator.comparing(narrowable::contains)).toList();
    // A cross product can supply the two halves of a key, but is otherwise the worst choice.
    return Stream.of(false, true)
        .flatMap(crossing -> starts.stream().map(first -> order.routeFrom(first, crossing)))
        .min(Comparator.comparingLong(Route::cost))
        .orElseThrow()
        .sides();
  }

  private Route routeFrom(Side first, boolean crossing) {
    Comparator<Step> byConnection = Comparator.comparingInt(step -> -step.connection());
    Comparator<Step> byCost = Comparator.comparingInt(Step::cost);
    Comparator<Step> best =
        crossing
            ? byCost.thenComparing(byConnection)
            : Comparator.comparing((Step step) -> step.connection() == 0)
                .thenComparing(byCost)
                .thenComparing(byConnection);
    List<Side> waiting = new ArrayList<>(links.keySet());
    List<Side> route = new ArrayList<>();
    ImmutableBitSet available = ImmutableBitSet.of();
    ImmutableBitSet unfiltered = ImmutableBitSet.of();
    long cost = 0;
    while (!waiting.isEmpty()) {
      ImmutableBitSet known = available;
      ImmutableBitSet ofEveryRow = unfiltered;
      Step step =
          route.isEmpty()
              ? step(first, known, ofEveryRow)
              : waiting.stream().map(side -> step(side, known, ofEveryRow)).min(best).orElseThrow();
      boolean isCrossProduct = !route.isEmpty() && step.connection() == 0;
      cost += step.cost() + (isCrossProduct ? ReadCost.ALLOWED_SCAN : 0);
      waiting.remove(step.side());
      route.add(step.side());
      available = available.union(step.side().fields());
      if (step.unfiltered()) {
        unfiltered = unfiltered.union(step.side().fields());
      } else if (step.connection() > 0) {
        unfiltered = ImmutableBitSet.of();
      }
    }
    return new Route(route, cost);
  }

  private Step step(Side side, ImmutableBitSet available, ImmutableBitSet unfiltered) {
    Set<Origin> given = new HashSet<>();
    boolean byEveryRow = false;
    int connection = 0;
    for (Link link : linksOf(side)) {
      if (available.contains(link.needs())) {
        given.addAll(link.lists());
        byEveryRow |= unfiltered.intersects(link.needs());
        connection = Math.max(connection, link.isEquality() ? 2 : 1);
      }
    }
    Function<List<Object>, Integer> rate =
        byEveryRow
            ? key -> costs.ofEveryKey(side.rel(), given)
            : key -> costs.of(side.rel(), given);
    int cost = knownCosts.computeIfAbsent(List.of(side, given, byEveryRow), rate);
    boolean givesAll = connection == 0 ? cost >= ReadCost.ALLOWED_SCAN : byEveryRow;
    return new Step(side, cost, connection, givesAll && unfilteredSides.contains(side));
  }

  private List<Link> linksOf(Side side) {
    return requireNonNull(links.get(side));
  }
}
