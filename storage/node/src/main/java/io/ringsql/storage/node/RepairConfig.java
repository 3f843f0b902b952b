package io.ringsql.storage.node;

import java.time.Duration;

/**
 * The settings of repair, purging and hinted handoff.
 *
 * @param repairEvery the time between scheduled repairs
 * @param purgeAfter how old a tombstone must be for a repair to purge it. It must be well above the
 *     longest {@code timeout} of any client
 * @param hintBytes the most disk space that hints for other nodes may take
 */
public record RepairConfig(Duration repairEvery, Duration purgeAfter, long hintBytes) {
  public static final RepairConfig DEFAULT =
      new RepairConfig(Duration.ofDays(1), Duration.ofDays(2), 1L << 30);
}
