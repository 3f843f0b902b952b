package io.ringsql.adapter.plan.access;

/** How much of a table one access reads. The guard stops only {@link #FULL_SCAN}. */
public enum AccessKind {
  /** No row can match, so nothing is read. */
  EMPTY,
  /** The condition lists the partitions. */
  PARTITIONS,
  /** The partitions are named by values that the query finds as it runs. */
  LOOKUP,
  /** An index finds the rows. */
  INDEX,
  /** A small limit stops the scan. */
  PREVIEW,
  /** A pass over the table, or a lookup of all that every row of a scanned table points to. */
  FULL_SCAN
}
