package io.ringsql.storage.local.replica;

import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import java.time.Instant;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** Counts the live rows of a scan's batches, by partition. Not thread-safe. */
public final class RowSample {
  private static final class Tally {
    long rows;
    long bytes;
  }

  private final RowReader reader;
  private final Map<Bytes, Tally> partitions = new HashMap<>();

  private long entries;

  public RowSample(Table table, Instant now) {
    this.reader = new RowReader(table, now);
  }

  public void add(ReplicaBatch batch) {
    entries += batch.rows().size() + batch.statics().size();
    for (StoredRow cells : batch.statics()) {
      // Each batch that touches a partition has its static cells.
      if (reader.moveTo(cells, StoredRow.NOT_DELETED) && tally(cells).bytes == 0) {
        tally(cells).bytes = cells.size();
      }
    }
    for (StoredRow row : batch.rows()) {
      if (reader.moveTo(row, batch.deletions().timestampAt(row.key()))) {
        Tally tally = tally(row);
        tally.rows++;
        tally.bytes += row.size();
      }
    }
  }

  /** A partition with only static cells reads as one row. */
  public long rows() {
    return partitions.values().stream().mapToLong(tally -> Math.max(1, tally.rows)).sum();
  }

  /** Returns how many stored rows and entries of static cells it has seen, live or not. */
  public long entries() {
    return entries;
  }

  public long partitions() {
    return partitions.size();
  }

  public LongSummaryStatistics partitionBytes() {
    return partitions.values().stream().mapToLong(tally -> tally.bytes).summaryStatistics();
  }

  private Tally tally(StoredRow row) {
    return partitions.computeIfAbsent(
        Bytes.copyOf(Keys.partitionOf(row.key())), key -> new Tally());
  }
}
