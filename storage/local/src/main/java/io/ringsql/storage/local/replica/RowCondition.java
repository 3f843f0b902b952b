package io.ringsql.storage.local.replica;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.format.Deletion;
import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.ConditionalWrite;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.MutationCheck;
import io.ringsql.storage.write.WriteClock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides a conditional write from its row. The caller keeps other such writes away from the row,
 * from before it reads until the outcome is stored.
 */
public final class RowCondition {
  private final ConditionalWrite write;
  private final Table table;

  /** Refuses a write that breaks the rules for a mutation, or that reaches past its one row. */
  public RowCondition(ConditionalWrite write, Instant now) {
    this.write = write;
    this.table = write.mutation().table();
    MutationCheck.check(stamped(Math.max(write.after(), 0)), now);
    if (write.clustering().size() != table.clustering().size()) {
      throw SqlState.MISSING_KEY.error(
          "A conditional write to %s needs a value for each clustering column",
          table.qualifiedName());
    }
    if (!write.mutation().changes().stream().allMatch(this::staysInRow)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A conditional write to %s can change only the row that it compares",
          table.qualifiedName());
    }
  }

  /** Returns the read of the row, which one batch completes. */
  public ReadRequest read() {
    return ReadRequest.of(
            table, Source.partition(write.mutation().key(), Slice.of(write.clustering())))
        .withSelectors(List.of());
  }

  /**
   * Returns the latest timestamp of all that one row holds, live or not, since a tombstone or an
   * expired cell can hide a write too.
   */
  public static long latestTimestamp(ReplicaBatch batch) {
    long latest = StoredRow.NOT_DELETED;
    for (StoredRow row : batch.rows()) {
      latest = Math.max(latest, row.latestTimestamp());
    }
    for (Deletion deletion : batch.deletions().pieces()) {
      latest = Math.max(latest, deletion.timestamp());
    }
    return latest;
  }

  /** Returns the timestamp to write with, or nothing if the row is not as expected. */
  public OptionalLong decide(ReplicaBatch batch, Instant now) {
    if (!isMetBy(batch, now)) {
      return OptionalLong.empty();
    }
    long latest = Math.max(write.after(), latestTimestamp(batch));
    return OptionalLong.of(Math.max(latest + 1, WriteClock.micros(now)));
  }

  public boolean isMetBy(ReplicaBatch batch, Instant now) {
    RowReader reader = new RowReader(table, now);
    boolean exists = false;
    for (StoredRow row : batch.rows()) {
      exists = reader.moveTo(row, batch.deletions().timestampAt(row.key()));
    }
    Map<TableColumn, @Nullable Object> expected = write.expected();
    return expected == null ? !exists : exists && holds(reader, expected);
  }

  /** Returns the write in its stored form. TTLs start at {@code now}. */
  public Update update(long timestamp, Instant now) {
    return Update.of(List.of(stamped(timestamp)), now);
  }

  public Mutation stamped(long timestamp) {
    List<Change> changes =
        write.mutation().changes().stream().map(each -> each.withTimestamp(timestamp)).toList();
    return new Mutation(table, write.mutation().key(), changes);
  }

  private static boolean holds(RowReader row, Map<TableColumn, @Nullable Object> expected) {
    for (Map.Entry<TableColumn, @Nullable Object> cell : expected.entrySet()) {
      Object wanted = cell.getValue();
      Object found = row.value(cell.getKey());
      boolean same =
          (wanted == null || found == null)
              ? (wanted == null && found == null)
              : cell.getKey().type().compare(wanted, found) == 0;
      if (!same) {
        return false;
      }
    }
    return true;
  }

  private boolean staysInRow(Change change) {
    Slice changed =
        change instanceof Change.Put put
            ? Slice.of(put.clustering())
            : ((Change.Delete) change).slice();
    Slice row = Slice.of(write.clustering());
    Comparator<Bound> order = Bound.order(table.clustering());
    return order.compare(changed.start(), row.start()) == 0
        && order.compare(changed.end(), row.end()) == 0;
  }
}
