package io.ringsql.storage.node.replication;

import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.transport.Poll;
import io.ringsql.storage.ring.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A node's means of reaching replicas.
 *
 * @param transport reaches this node's own replica too, without the network
 * @param sick says whether a node's disk is known to have a fault
 */
public record Reach(
    Address self,
    Replica replica,
    MetadataView view,
    Transport transport,
    Predicate<Address> sick) {
  public static Reach of(
      Address self, Replica replica, MetadataView view, Transport remote, Predicate<Address> sick) {
    return new Reach(self, replica, view, new Shortcut(self, replica, remote), sick);
  }

  /** Says whether a node is up, and has no known fault. */
  public boolean isFit(Address node) {
    return transport.isUp(node) && !sick.test(node);
  }

  /**
   * Returns the nodes in the order in which to ask them: the fit, the sick, and those that are
   * down.
   */
  List<Address> bestFirst(List<Address> nodes) {
    List<Address> ordered = new ArrayList<>(nodes.size());
    int well = 0;
    for (Address node : nodes) {
      ordered.add(sick.test(node) ? ordered.size() : well++, node);
    }
    return Poll.upFirst(transport, ordered);
  }
}
