package io.ringsql.storage.node.replication;

import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * What a node needs to send requests to replicas, its own included.
 *
 * @param transport reaches this node's own replica too, without the network
 * @param faulty says whether a node's disk is known to have a fault
 */
public record ReplicaAccess(
    Address self,
    Replica replica,
    MetadataView view,
    Transport transport,
    Predicate<Address> faulty) {
  public static ReplicaAccess of(
      Address self,
      Replica replica,
      MetadataView view,
      Transport remote,
      Predicate<Address> faulty) {
    return new ReplicaAccess(
        self, replica, view, new LoopbackTransport(self, replica, remote), faulty);
  }

  /** Says whether a node is up, and has no known fault. */
  public boolean isHealthy(Address node) {
    return transport.isUp(node) && !faulty.test(node);
  }

  /**
   * Returns the nodes in the order in which to ask them: the healthy, the faulty, and those that
   * are down.
   */
  List<Address> bestFirst(List<Address> nodes) {
    List<Address> ordered = new ArrayList<>(nodes.size());
    int well = 0;
    for (Address node : nodes) {
      ordered.add(faulty.test(node) ? ordered.size() : well++, node);
    }
    return QuorumCall.upFirst(transport, ordered);
  }
}
