package io.ringsql.adapter.plan.rule;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One way to join a set of a {@link JoinGraph}'s inputs.
 *
 * @param crossProducts counts only large ones
 * @param cost in nanoseconds
 * @param filterable the part of the cost that falls if a join above passes its keys down
 * @param step null for a single input
 */
record JoinTree(
    long set, double rows, int crossProducts, double cost, double filterable, @Nullable Step step) {
  /** A large cross product is the last resort, since it multiplies any error of the estimates. */
  static final Comparator<JoinTree> CHEAPEST =
      Comparator.comparingInt(JoinTree::crossProducts).thenComparingDouble(JoinTree::cost);

  enum Method {
    BUILD_RIGHT,
    BUILD_LEFT,
    LOOKUP
  }

  /** The last join. */
  record Step(JoinTree left, JoinTree right, Method method) {}

  /** Returns which input this is, if it has no step. */
  int input() {
    return Long.numberOfTrailingZeros(set);
  }
}
