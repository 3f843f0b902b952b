package io.ringsql.server.cells;

import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The likeliest marker for a row of a store that shows none. */
public final class Markers {
  /** The same at each reading, and older than any real write, which therefore wins over it. */
  private static final long UNKNOWN_TIMESTAMP = 0;

  private Markers() {}

  /** Says whether {@code put} is a marker whose lifetime was guessed, with no cell to go by. */
  public static boolean isGuess(Change.Put put) {
    return put.columns().isEmpty() && put.timestamp() == UNKNOWN_TIMESTAMP;
  }

  /**
   * Takes the oldest cells for those of the row's INSERT, so the row expires with its last cell. A
   * row without cells is taken to have been inserted just now, with the table's default TTL.
   */
  static List<Change.Put> infer(Table table, List<Object> clustering, List<Change.Put> puts) {
    if (puts.isEmpty()) {
      return List.of(
          new Change.Put(
              clustering, List.of(), List.of(), true, UNKNOWN_TIMESTAMP, table.defaultTtl()));
    }
    List<Change.Put> marked = new ArrayList<>(puts);
    marked.sort(Comparator.comparingLong(Change.Put::timestamp));
    Change.Put oldest = marked.get(0);
    marked.set(
        0,
        new Change.Put(
            clustering,
            oldest.columns(),
            oldest.values(),
            true,
            oldest.timestamp(),
            0,
            oldest.expiresAt()));
    return marked;
  }
}
