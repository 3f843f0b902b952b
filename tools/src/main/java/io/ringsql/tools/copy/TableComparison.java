package io.ringsql.tools.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import io.ringsql.tools.cells.CellReader;
import io.ringsql.tools.cells.Progress;
import io.ringsql.tools.cells.Puts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Compares a table with its copy in the target: each cell's value, timestamp and expiry, and each
 * row's expiry. The two are read at different moments, so data that has just expired may be in only
 * one of them.
 */
record TableComparison(Endpoint from, Table source, Endpoint to, Table target) {
  /** How far the nodes of one store may disagree on the time, with Cassandra's rounding. */
  private static final Duration CLOCK_ERROR = Duration.ofSeconds(5);

  /** Some rows, and a hash of their contents that does not depend on their order. */
  private record Digest(long rows, long hash) {}

  /** Returns the key of a row of the target that has something which the source has not. */
  Optional<String> findExtraRow(TokenRange range, Progress progress) {
    return findUnmatched(to, target, from, source, range, progress);
  }

  /** Returns the target's number of rows, and fails unless both sides hold the same. */
  long verify(TokenRange range, Progress progress) {
    Digest wanted = digest(from, source, range, new Progress());
    Digest found = digest(to, target, range, progress);
    // Only a look at each row can tell a difference from what expired between the two reads.
    if (!found.equals(wanted)) {
      Optional<String> row =
          findUnmatched(from, source, to, target, range, new Progress())
              .or(() -> findExtraRow(range, new Progress()));
      if (row.isPresent()) {
        throw SqlState.WRONG_STATE.error(
            "%s differs between the source and the target, as in row %s. Stop all writes to both, and TRUNCATE the table in the target",
            source.qualifiedName(), row.get());
      }
    }
    return found.rows;
  }

  private Digest digest(Endpoint side, Table table, TokenRange range, Progress progress) {
    long count = 0;
    long hash = 0;
    try (CellReader reader = side.read(table, range)) {
      for (List<Mutation> rows = reader.next(); rows != null; rows = reader.next()) {
        hash += side.withMarkers(rows).stream().mapToLong(this::hash).sum();
        count += rows.size();
        progress.add(rows.size());
      }
    }
    return new Digest(count, hash);
  }

  private long hash(Mutation row) {
    List<Change.Put> puts = Puts.of(row);
    Encoder key = new Encoder().writeBytes(row.key().bytes());
    List<Object> clustering = puts.get(0).clustering();
    for (int i = 0; i < clustering.size(); i++) {
      key.writeBytes(row.table().clustering().get(i).type().encode(clustering.get(i)));
    }
    // The two sides may group their cells differently.
    long contents = hash(new Encoder().writeLong(end(puts)).writeString(marker(puts).toString()));
    for (Change.Put put : puts) {
      for (Change.Put cell : Puts.cellByCell(put)) {
        TableColumn column = cell.columns().get(0);
        Encoder out = new Encoder().writeString(column.name());
        stamp(cell).forEach(out::writeLong);
        contents += hash(out.writeBytes(column.type().encode(valueOf(cell))));
      }
    }
    return hash(key.writeLong(contents));
  }

  private static long hash(Encoder bytes) {
    return Hashing.farmHashFingerprint64().hashBytes(bytes.toArray()).asLong();
  }

  private Optional<String> findUnmatched(
      Endpoint side,
      Table table,
      Endpoint otherSide,
      Table other,
      TokenRange range,
      Progress progress) {
    try (CellReader reader = side.read(table, range)) {
      for (List<Mutation> rows = reader.next(); rows != null; rows = reader.next()) {
        if (rows.isEmpty()) {
          continue;
        }
        StoredRows held =
            new StoredRows(other, otherSide.withMarkers(StoredRows.read(otherSide, other, rows)));
        long expired = otherSide.store().clock().now().plus(CLOCK_ERROR).toEpochMilli();
        for (Mutation row : side.withMarkers(rows)) {
          if (!isHeld(row, held, expired)) {
            return Optional.of(RowCheck.keyOf(row));
          }
        }
        progress.add(rows.size());
      }
    }
    return Optional.empty();
  }

  /** Says whether {@code held} has all of a row that outlasts the time {@code expired}. */
  private boolean isHeld(Mutation row, StoredRows held, long expired) {
    List<Change.Put> puts = Puts.of(row);
    List<Object> clustering = puts.get(0).clustering();
    List<Change.Put> others = held.row(row.key(), clustering);
    Map<String, Change.Put> cells = held.cells(row.key(), clustering);
    for (Change.Put put : puts) {
      if (expiry(put) > expired) {
        if ((put.marksRow() && !marker(puts).equals(marker(others)))
            || !Puts.cellByCell(put).stream().allMatch(cell -> isAmong(cell, cells))) {
          return false;
        }
      }
    }
    return end(puts) <= Math.max(expired, end(others));
  }

  private boolean isAmong(Change.Put cell, Map<String, Change.Put> cells) {
    TableColumn column = cell.columns().get(0);
    Change.Put other = cells.get(column.name());
    return other != null
        && stamp(other).equals(stamp(cell))
        && column.type().compare(valueOf(other), valueOf(cell)) == 0;
  }

  /** Returns as much of a cell's timestamp and expiry as the target shows. */
  private List<Long> stamp(Change.Put cell) {
    return cell.columns().get(0).type().isMultiCell() && !to.store().showsCollectionTimes()
        ? List.of()
        : List.of(cell.timestamp(), expiry(cell));
  }

  /** Returns the timestamp and expiry of a row's marker, if it has one that both sides show. */
  private List<Long> marker(List<Change.Put> row) {
    return row.stream()
        .filter(put -> put.marksRow() && from.store().showsMarkers() && to.store().showsMarkers())
        .findFirst()
        .map(put -> List.of(put.timestamp(), expiry(put)))
        .orElse(List.of());
  }

  private long end(List<Change.Put> row) {
    return row.stream()
        .filter(put -> put.expiresAt() != Selector.UNKNOWN_EXPIRY)
        .mapToLong(this::expiry)
        .max()
        .orElse(0);
  }

  /** Returns an expiry as exactly as both sides keep it, and the greatest long for none. */
  private long expiry(Change.Put put) {
    boolean inSeconds = from.isCassandra() || to.isCassandra();
    return put.expiresAt() == 0
        ? Long.MAX_VALUE
        : (inSeconds ? Puts.inWholeSeconds(put) : put).expiresAt();
  }

  private static Object valueOf(Change.Put cell) {
    return requireNonNull(cell.values().get(0));
  }
}
