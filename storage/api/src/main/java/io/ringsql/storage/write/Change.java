package io.ringsql.storage.write;

import io.ringsql.storage.key.Slice;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change to a partition. In each cell the newest timestamp wins. On a tie a delete wins, and
 * otherwise the same write wins in every cell.
 */
public sealed interface Change {
  /** Returns the write timestamp, in microseconds since 1970. */
  long timestamp();

  Change withTimestamp(long timestamp);

  /**
   * Writes cells of one row.
   *
   * @param clustering a value for each clustering column, or none if all {@code columns} are static
   * @param columns columns outside the key, each named once
   * @param values a value for each of {@code columns}; null deletes the cell. A counter's is added
   *     to it, so that write is never retried, and has no timestamp or time to live
   * @param marksRow whether the row then exists even without a live cell, as after an INSERT
   * @param ttl seconds until what is written here expires; 0 is never. The table's default has
   *     already been applied
   * @param expiresAt unless 0, the moment at which it expires, in place of {@code ttl}, in
   *     milliseconds since 1970. It may be past. Cassandra rounds it up to a second
   */
  record Put(
      List<Object> clustering,
      List<TableColumn> columns,
      List<@Nullable Object> values,
      boolean marksRow,
      long timestamp,
      int ttl,
      long expiresAt)
      implements Change {
    public Put(
        List<Object> clustering,
        List<TableColumn> columns,
        List<@Nullable Object> values,
        boolean marksRow,
        long timestamp,
        int ttl) {
      this(clustering, columns, values, marksRow, timestamp, ttl, 0);
    }

    @Override
    public Put withTimestamp(long timestamp) {
      return new Put(clustering, columns, values, marksRow, timestamp, ttl, expiresAt);
    }

    public boolean writesStatics() {
      for (TableColumn column : columns) {
        if (column.role() == TableColumn.Role.STATIC) {
          return true;
        }
      }
      return false;
    }
  }

  /** Deletes a row, a range of rows or the whole partition, with one tombstone. */
  record Delete(Slice slice, long timestamp) implements Change {
    @Override
    public Delete withTimestamp(long timestamp) {
      return new Delete(slice, timestamp);
    }
  }
}
