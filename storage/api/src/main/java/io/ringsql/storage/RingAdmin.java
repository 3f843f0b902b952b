package io.ringsql.storage;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * What an operator does to a ring. Each call waits for as long as the work takes, and tells {@code
 * progress} how far it is. The timeout applies to each request that it makes.
 */
public interface RingAdmin extends Admin {
  /**
   * Makes all replicas equal, purges what that allows, and returns how many copies were repaired.
   * Nodes with a {@link Fault} are left out, and nothing is purged then.
   */
  long repair(Duration timeout, Consumer<String> progress);

  /** Has a live node hand over its rows and leave. The ring goes on with it if the caller stops. */
  void decommission(String node, Duration timeout, Consumer<String> progress);

  /**
   * Drops a dead node, and copies its rows from their other replicas.
   *
   * @param acceptLoss whether to go on even if acknowledged writes may be on dead nodes alone
   */
  void remove(String node, boolean acceptLoss, Duration timeout, Consumer<String> progress);
}
