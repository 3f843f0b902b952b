package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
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

  /** What {@link #purgeableAfter} gives for an entry in which no purge finds garbage. */
  public static final long NEVER = Long.MAX_VALUE;

  private final long micros;
  private final long millis;

  public PurgeCutoff(Instant before) {
    millis = before.toEpochMilli();
    micros = before.getEpochSecond() * 1_000_000 + before.getNano() / 1000;
  }

  public boolean hasPassed(long timestamp) {
    return MIN_REAL_TIMESTAMP <= timestamp && timestamp < micros;
  }

  /** Returns the timestamp that must have passed for a tombstone to go. */
  public static long purgeableAfter(long tombstone) {
    return tombstone < MIN_REAL_TIMESTAMP ? NEVER : tombstone;
  }

  /** Returns a timestamp that has passed for each cutoff which finds garbage in a row. */
  public static long purgeableAfter(StoredRow row) {
    Decoder in = new Decoder(row.value());
    long first = purgeableAfter(StoredRow.readHeader(in));
    boolean withPaths = StoredRow.hasPaths(row.value()[0]);
    while (in.remaining() > 0) {
      Stamp stamp = Stamp.read(in);
      boolean anyDeleted = false;
      for (int count = in.readVarInt(); count > 0; count--) {
        anyDeleted |= !Cell.skip(in, withPaths);
      }
      long written = purgeableAfter(stamp.timestamp());
      if (anyDeleted) {
        first = Math.min(first, written);
      } else if (stamp.expiresAt() != Stamp.NEVER) {
        first =
            Math.min(first, Math.max(written, TimeUnit.MILLISECONDS.toMicros(stamp.expiresAt())));
      }
    }
    return first;
  }

  /** Says whether a row has a tombstone, a deleted cell or an expired cell that may go. */
  public boolean findsGarbageIn(StoredRow row) {
    return hasPassed(row.deletedAt()) || row.cells().stream().anyMatch(this::isGarbage);
  }

  /** Returns a row without its garbage, or null if nothing else is in it. */
  public @Nullable StoredRow clean(Table table, StoredRow row) {
    if (!row.equals(row.knownTo(table))) {
      // Only a newer schema can tell what the cells of a new column hide.
      return row;
    }
    // A read takes these cells for the row's key even once they expire, so they are the last to go.
    Set<Integer> keySlots = table.clustering().stream().map(Cell::slot).collect(Collectors.toSet());
    List<Cell> cells = row.cells();
    Map<Integer, ElementMap> wholes =
        StoredRow.hasPaths(row.value()[0]) ? wholeValues(table, cells) : Map.of();
    cells.removeIf(
        cell -> isGarbage(cell) && !keySlots.contains(cell.slot()) && !hidesElement(cell, wholes));
    if (cells.stream().map(Cell::slot).allMatch(keySlots::contains)) {
      cells.removeIf(cell -> hasPassed(cell.stamp().timestamp()));
    }
    return row.with(hasPassed(row.deletedAt()) ? StoredRow.NOT_DELETED : row.deletedAt(), cells);
  }

  /** Returns, by slot, the collections and user types that were written whole and that stay. */
  private Map<Integer, ElementMap> wholeValues(Table table, List<Cell> cells) {
    Map<Integer, ElementMap> wholes = new HashMap<>();
    Map<Integer, DataType> types =
        table.columns().stream().collect(Collectors.toMap(Cell::slot, TableColumn::type));
    for (Cell cell : cells) {
      DataType type = types.get(cell.slot());
      Bytes value = cell.value();
      if (type != null
          && type.isMultiCell()
          && cell.path() == null
          && value != null
          && !isGarbage(cell)) {
        wholes.put(
            cell.slot(),
            new ElementMap(type, type.decode(value.toArray(), 0, value.length()), cell.stamp()));
      }
    }
    return wholes;
  }

  /** Without such a cell, the whole value would show its element again. */
  private static boolean hidesElement(Cell cell, Map<Integer, ElementMap> wholes) {
    ElementMap whole = wholes.get(cell.slot());
    return whole != null && cell.path() != null && whole.has(cell.path());
  }

  private boolean isGarbage(Cell cell) {
    Stamp stamp = cell.stamp();
    boolean expired = stamp.expiresAt() != Stamp.NEVER && stamp.expiresAt() < millis;
    return hasPassed(stamp.timestamp()) && (cell.value() == null || expired);
  }
}
