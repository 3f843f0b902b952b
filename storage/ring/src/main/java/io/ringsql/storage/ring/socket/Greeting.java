package io.ringsql.storage.ring.socket;

import java.util.UUID;

/**
 * Who one end of a connection says it is.
 *
 * @param member whether it is a node, as opposed to a client. One that is yet to join counts
 */
record Greeting(UUID cluster, boolean member) {
  /** Stands for the id of a ring that the caller does not know yet. */
  static final UUID ANY_CLUSTER = new UUID(0, 0);

  /** Says whether this caller may talk to a node of the given cluster. */
  boolean accepts(UUID theirs) {
    return cluster.equals(theirs) || cluster.equals(ANY_CLUSTER);
  }
}
