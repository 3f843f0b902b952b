package io.ringsql.adapter.plan.rule;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.plan.estimate.JoinGraph;
import io.ringsql.adapter.type.runtime.PlanningThread;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cheapest tree of joins for a {@link JoinGraph}. Either side of a join may be one too.
 */
final class JoinSearch {
  /** Up to this many inputs, every tree is tried, in 3^n steps. Beyond it, the search is greedy. */
  private static final int MAX_EXHAUSTIVE = 9;

  private final JoinCosts costs;

  private JoinSearch(JoinCosts costs) {
    this.costs = costs;
  }

  static JoinTree cheapest(JoinGraph graph, JoinCosts costs) {
    List<JoinTree> inputs =
        IntStream.range(0, graph.inputs().size()).mapToObj(costs::ofInput).toList();
    JoinSearch search = new JoinSearch(costs);
    return inputs.size() <= MAX_EXHAUSTIVE ? search.exhaustive(inputs) : search.greedy(inputs);
  }

  /** Builds the best tree of each set from the best trees of its parts. */
  private JoinTree exhaustive(List<JoinTree> inputs) {
    @Nullable JoinTree[] best = new JoinTree[1 << inputs.size()];
    inputs.forEach(input -> best[(int) input.set()] = input);
    for (int set = 1; set < best.length; set++) {
      PlanningThread.checkpoint();
      for (int part = (set - 1) & set; part > 0; part = (part - 1) & set) {
        JoinTree left = best[part];
        JoinTree right = best[set ^ part];
        JoinTree joined = left == null || right == null ? null : costs.join(left, right);
        JoinTree known = best[set];
        if (joined != null && (known == null || JoinTree.CHEAPEST.compare(joined, known) < 0)) {
          best[set] = joined;
        }
      }
    }
    return requireNonNull(best[best.length - 1]);
  }

  /** Again and again, makes the join that adds the least cost. */
  private JoinTree greedy(List<JoinTree> inputs) {
    List<JoinTree> parts = new ArrayList<>();
    List<JoinTree> joins = new ArrayList<>();
    inputs.forEach(input -> add(input, parts, joins));
    while (parts.size() > 1) {
      JoinTree next =
          Collections.min(joins, Comparator.comparing(JoinSearch::lastJoin, JoinTree.CHEAPEST));
      parts.removeIf(part -> (part.set() & next.set()) != 0);
      joins.removeIf(join -> (join.set() & next.set()) != 0);
      add(next, parts, joins);
    }
    return parts.get(0);
  }

  private void add(JoinTree part, List<JoinTree> parts, List<JoinTree> joins) {
    PlanningThread.checkpoint();
    for (JoinTree other : parts) {
      Stream.of(costs.join(other, part), costs.join(part, other))
          .filter(Objects::nonNull)
          .forEach(joins::add);
    }
    parts.add(part);
  }

  /** Leaves out what a tree's two sides cost by themselves. */
  private static JoinTree lastJoin(JoinTree join) {
    JoinTree.Step step = requireNonNull(join.step());
    return new JoinTree(
        join.set(),
        join.rows(),
        join.crossProducts() - step.left().crossProducts() - step.right().crossProducts(),
        join.cost() - step.left().cost() - step.right().cost(),
        0,
        step);
  }
}
