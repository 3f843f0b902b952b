package io.ringsql.storage.ring.socket;

import java.util.UUID;

/**
 * Who is at one end of a connection.
 *
 * @param member whether it is one of the cluster's nodes, as opposed to a client
 */
record Greeting(UUID cluster, boolean member) {
  /** A caller that does not yet know its ring's id. */
  static final Greeting STRANGER = new Greeting(new UUID(0, 0), false);

  /** Says whether this caller may talk to a node of the given cluster. */
  boolean accepts(UUID theirs) {
    return cluster.equals(theirs) || equals(STRANGER);
  }
}
