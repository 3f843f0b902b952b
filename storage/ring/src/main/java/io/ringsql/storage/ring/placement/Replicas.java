package io.ringsql.storage.ring.placement;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The nodes that hold some tokens.
 *
 * @param nodes in ring order
 * @param next those that will hold them once the ring's move ends; the same if there is none
 * @param group is equal for all tokens that have the same two sets of nodes, in whatever order
 */
public record Replicas(List<Address> nodes, List<Address> next, int group) {
  public boolean isMoving() {
    return nodes.size() != next.size() || !nodes.containsAll(next);
  }

  /**
   * Returns the old and the new replicas. Nodes in both sets come first, since their answers count
   * towards both quorums.
   */
  public List<Address> all() {
    if (!isMoving()) {
      return nodes;
    }
    return Stream.of(nodes.stream().filter(next::contains), nodes.stream(), next.stream())
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }
}
