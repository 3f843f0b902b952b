package io.ringsql.adapter.plan.estimate;

/** About how many rows and partitions a table has. Each is at least 1. */
public record TableCount(double rows, double partitions) {
  public TableCount {
    partitions = Math.max(1, partitions);
    rows = Math.max(partitions, rows);
  }

  public double rowsPerPartition() {
    return rows / partitions;
  }
}
