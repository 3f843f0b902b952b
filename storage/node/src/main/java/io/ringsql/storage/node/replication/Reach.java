package io.ringsql.storage.node.replication;

import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.transport.Transport;

/**
 * A node's means of reaching replicas.
 *
 * @param transport reaches this node's own replica too, without the network
 */
public record Reach(Address self, Replica replica, MetadataView view, Transport transport) {
  public static Reach of(Address self, Replica replica, MetadataView view, Transport remote) {
    return new Reach(self, replica, view, new Shortcut(self, replica, remote));
  }
}
