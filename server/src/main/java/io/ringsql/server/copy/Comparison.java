package io.ringsql.server.copy;

import static java.util.Objects.requireNonNull;

import io.ringsql.server.cells.CellReader;
import io.ringsql.server.cells.Markers;
import io.ringsql.server.cells.Progress;
import io.ringsql.server.cells.Puts;
import io.ringsql.server.output.Console;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Compares a table with its like in the target. The two are read at different moments, so what is
 * about to expire may be in either alone.
 *
 * @param expires whether the source is known to have TTLs
 */
record Comparison(
    Endpoint from, Table source, Endpoint to, Table target, boolean expires, Clock clock) {
  /** Returns the key of a row of the target that has something which the source has not. */
  Optional<String> findStray(TokenRange range, Progress progress) {
    try (CellReader reader = to.read(target, range)) {
      for (List<Mutation> rows = reader.next(); rows != null; rows = reader.next()) {
        if (rows.isEmpty()) {
          continue;
        }
        HeldRows held = new HeldRows(from, source, rows);
        for (Mutation row : rows) {
          if (Puts.of(row).stream()
              .anyMatch(put -> mustBeInSource(put) && !isHeld(row.key(), put, held))) {
            return Optional.of(Survey.keyOf(row));
          }
        }
        progress.add(rows.size());
      }
    }
    return Optional.empty();
  }

  /** Returns the target's number of rows, and fails unless the source has as many. */
  long checkCount(TokenRange range, Progress progress) {
    long wanted = CellReader.count(from.store(), source, range, from.options(), new Progress());
    long found = CellReader.count(to.store(), target, range, to.options(), progress);
    if ((found < wanted && found < count(from, source, range, this::isLasting))
        || (found > wanted && wanted < count(to, target, range, this::mustBeInSource))) {
      throw SqlState.WRONG_STATE.error(
          "%s has %s in the target in a token range where the source has %,d. Stop all writes to both. If rows were deleted from either, drop the table in the target",
          source.qualifiedName(), Console.rows(found), wanted);
    }
    return found;
  }

  private boolean isLasting(Change.Put put) {
    return Puts.isLasting(put, clock.instant());
  }

  private boolean mustBeInSource(Change.Put put) {
    return isLasting(put) && !(expires && Markers.isGuess(put));
  }

  private static boolean isHeld(PartitionKey key, Change.Put put, HeldRows held) {
    for (int i = 0; i < put.columns().size(); i++) {
      Column column = put.columns().get(i);
      HeldRows.Cell cell = held.cell(key, put.clustering(), column.name()).orElse(null);
      if (cell == null
          || cell.timestamp() != put.timestamp()
          || column.type().compare(cell.value(), requireNonNull(put.values().get(i))) != 0) {
        return false;
      }
    }
    return held.hasRow(key, put.clustering());
  }

  /** Counts the rows that have a put of some kind. */
  private static long count(
      Endpoint endpoint, Table table, TokenRange range, Predicate<Change.Put> kind) {
    AtomicLong count = new AtomicLong();
    try (CellReader rows = endpoint.read(table, range)) {
      rows.forEach(row -> count.addAndGet(Puts.of(row).stream().anyMatch(kind) ? 1 : 0));
    }
    return count.get();
  }
}
