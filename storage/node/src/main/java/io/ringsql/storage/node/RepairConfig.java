package io.ringsql.storage.node;

import java.time.Duration;

/**
 * How a node mends what replicas have missed.
 *
 * @param repairEvery the time between repairs of its share
 * @param purgeAfter how old a tombstone must be for a repair to purge it. It must be well above the
 *     longest {@code timeout} of any client
 * @param hintBytes the most that it keeps of writes for other nodes
 */
public record RepairConfig(Duration repairEvery, Duration purgeAfter, long hintBytes) {
  public static final RepairConfig DEFAULT =
      new RepairConfig(Duration.ofDays(1), Duration.ofDays(2), 1L << 30);
}
