package io.ringsql.adapter.write;

import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.plan.QueryPlan;
import io.ringsql.adapter.plan.QueryRun;
import io.ringsql.adapter.runtime.Cursor;
import io.ringsql.storage.Store;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.LockMode;
import io.ringsql.storage.write.RowLock;
import io.ringsql.storage.write.RowLocks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One execution of an UPDATE or DELETE that is written by timestamp. If the store has locks, it
 * holds all the rows that its query can read, until it is closed.
 */
final class ChangeRun implements AutoCloseable {
  private final QueryPlan query;
  private final QueryRun run;
  private final Store store;
  private final boolean timestampIsGiven;
  private final @Nullable RowLock lock;

  /** Taken before the read, so that a write which starts later wins over this one in every row. */
  private final long timestamp;

  /** One that {@code overwrites} sets only given values, and lets no row end sooner or later. */
  ChangeRun(RowEdit edit, boolean overwrites, Invocation invocation) {
    this.query = edit.query;
    this.run = new QueryRun(query, invocation.forAllRows(), true);
    this.store = invocation.store();
    Long given = edit.stamp.timestamp(invocation);
    this.timestampIsGiven = given != null;
    RowLocks locks = store.locks().orElse(null);
    this.lock = locks == null ? null : lock(locks, edit.table(), overwrites, invocation);
    // The clock of a store with locks is in this process, and cannot fail with the lock held.
    this.timestamp = given != null ? given : store.clock().next();
  }

  Cursor open() {
    return run.open();
  }

  /** Returns null unless the statement means every row of some slices. */
  @Nullable List<Source.Partition> wholeSlices() {
    return NamedSlices.of(query, run);
  }

  /** Returns the timestamp of every patch that is not ahead. */
  long timestamp() {
    return timestamp;
  }

  /** Says whether the statement's own timestamp would lose to what a patch replaces. */
  boolean isAhead(RowPatch patch) {
    return !timestampIsGiven
        && store.clock().floor(patch.row(), timestamp, patch.seen()) >= timestamp;
  }

  /** Returns the writes of some patches, each with a timestamp that makes it take effect. */
  List<RowWrite> stamped(@Nullable RowPatch... patches) {
    List<RowWrite> writes = new ArrayList<>(1);
    for (RowPatch patch : patches) {
      if (patch != null) {
        long own =
            timestampIsGiven
                ? timestamp
                : store.clock().stamp(patch.row(), timestamp, patch.seen());
        for (Change change : patch.changes()) {
          writes.add(RowWrite.of(patch.row().partition(), change.withTimestamp(own)));
        }
      }
    }
    return writes;
  }

  @Override
  public void close() {
    if (lock != null) {
      lock.close();
    }
  }

  private RowLock lock(RowLocks locks, Table table, boolean overwrites, Invocation invocation) {
    Map<PartitionKey, List<Slice>> rows = NamedSlices.readBy(query, run, table);
    boolean shares = overwrites && query.reads().size() == 1 && isOneRow(rows, table);
    LockMode mode = shares ? LockMode.OVERWRITE : LockMode.EXCLUSIVE;
    return Locking.acquire(locks, table, rows, mode, invocation);
  }

  private static boolean isOneRow(@Nullable Map<PartitionKey, List<Slice>> rows, Table table) {
    if (rows == null || rows.size() != 1) {
      return false;
    }
    List<Slice> slices = rows.values().iterator().next();
    return slices.size() == 1 && slices.get(0).isSingleRow(table);
  }
}
