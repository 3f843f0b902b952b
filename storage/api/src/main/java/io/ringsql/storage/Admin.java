package io.ringsql.storage;

import java.time.Duration;
import java.util.List;

/** What an operator asks of a store that is spread over nodes. */
public interface Admin {
  /** Returns every member, after asking each whether it is up. */
  List<NodeStatus> nodes(Duration timeout);

  /** Returns the addresses of the nodes that hold a token's partitions, in ring order. */
  List<String> replicas(String keyspace, long token);

  /**
   * One member of a ring.
   *
   * @param address its {@code HOST:PORT}
   * @param capacity its number of virtual nodes
   * @param tokenShare the fraction of all tokens for which it is the first replica
   */
  record NodeStatus(String address, boolean up, int capacity, double tokenShare) {}
}
