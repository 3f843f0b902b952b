package io.ringsql.storage.ring.transport;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Replicas;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** Says which sets of nodes are enough to answer a request, such as a quorum of its replicas. */
public interface ResponseRequirement {
  boolean isMetBy(Predicate<Address> answered);

  static ResponseRequirement count(List<Address> nodes, int needed) {
    return answered -> {
      int count = 0;
      for (Address node : nodes) {
        count += answered.test(node) ? 1 : 0;
      }
      return count >= needed;
    };
  }

  static ResponseRequirement all(List<Address> nodes) {
    return count(nodes, nodes.size());
  }

  /** While tokens move, the level must be met among their old replicas and among their new ones. */
  static ResponseRequirement of(Replicas replicas, StoreConsistency level) {
    ResponseRequirement now = count(replicas.nodes(), level.required(replicas.nodes().size()));
    if (!replicas.isMoving()) {
      return now;
    }
    ResponseRequirement next = count(replicas.next(), level.required(replicas.next().size()));
    return answered -> now.isMetBy(answered) && next.isMetBy(answered);
  }

  /** Returns what is left of this requirement, when these nodes need not be asked. */
  default ResponseRequirement given(Collection<Address> counted) {
    return answered -> isMetBy(node -> counted.contains(node) || answered.test(node));
  }
}
