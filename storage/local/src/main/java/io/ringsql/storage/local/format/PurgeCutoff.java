package io.ringsql.storage.local.format;

import io.ringsql.storage.schema.Table;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides which tombstones and expired cells may be purged: those older than an instant before
 * which no write can still be in transit.
 */
public final class PurgeCutoff {
  /**
   * A lower timestamp is a user's counter or is in milliseconds. It does not tell a write's age.
   */
  private static final long MIN_REAL_TIMESTAMP = 1_000_000_000_000_000L;

  private final long micros;
  private final long millis;

  public PurgeCutoff(Instant before) {
    millis = before.toEpochMilli();
    micros = before.getEpochSecond() * 1_000_000 + before.getNano() / 1000;
  }

  public boolean hasPassed(long timestamp) {
    return MIN_REAL_TIMESTAMP <= timestamp && timestamp < micros;
  }

  /** Says whether a row has a tombstone, a deleted cell or an expired cell that may go. */
  public boolean findsGarbageIn(StoredRow row) {
    return hasPassed(row.deletedAt()) || row.cells().stream().anyMatch(this::isGarbage);
  }

  /** Returns a row without its garbage, or null if nothing else is in it. */
  public @Nullable StoredRow clean(Table table, StoredRow row) {
    // A read takes these cells for the row's key even once they expire, so they are the last to go.
    Set<Integer> keySlots = table.clustering().stream().map(Cell::slot).collect(Collectors.toSet());
    List<Cell> cells = row.cells();
    cells.removeIf(cell -> isGarbage(cell) && !keySlots.contains(cell.slot()));
    if (cells.stream().map(Cell::slot).allMatch(keySlots::contains)) {
      cells.removeIf(cell -> hasPassed(cell.stamp().timestamp()));
    }
    return row.with(hasPassed(row.deletedAt()) ? StoredRow.NOT_DELETED : row.deletedAt(), cells);
  }

  private boolean isGarbage(Cell cell) {
    Stamp stamp = cell.stamp();
    boolean expired = stamp.expiresAt() != Stamp.NEVER && stamp.expiresAt() < millis;
    return hasPassed(stamp.timestamp()) && (cell.value() == null || expired);
  }
}
