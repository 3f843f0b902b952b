package io.ringsql.storage.local.disk;

import io.ringsql.storage.local.format.Deletion;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.PurgeCutoff;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/** Removes old tombstones and expired cells. Only the thread that writes rows purges. */
final class Purger {
  // A removed key takes up space, and reads step over it, until it is flushed and then compacted.
  // A flush after each purge would rewrite the same files again and again.
  private static final int FLUSH_AFTER_ROWS = 50_000;
  private static final int FLUSH_AFTER_BYTES = 32 << 20;

  private final StoredDeletions deletions;
  private final StoredIndexes indexes;
  private final StoredHashes hashes;
  private final StoredDeadRuns deadRuns;
  private final StoredSegments segments;
  private volatile Map<Long, Table> tables = Map.of();
  private long schemaVersion;
  private long unflushedRows;
  private long unflushedBytes;

  /** A stored row, and what is left of it. */
  private record Change(StoredRow before, @Nullable StoredRow after) {}

  Purger(
      StoredDeletions deletions,
      StoredIndexes indexes,
      StoredSegments segments,
      StoredHashes hashes,
      StoredDeadRuns deadRuns) {
    this.deletions = deletions;
    this.indexes = indexes;
    this.hashes = hashes;
    this.deadRuns = deadRuns;
    this.segments = segments;
  }

  /** Learns the keys of a schema's tables, unless a newer one is known. */
  synchronized void follow(Schema schema) {
    if (schema.version() > schemaVersion) {
      schemaVersion = schema.version();
      tables = schema.storedTables().collect(Collectors.toMap(Table::id, table -> table));
    }
  }

  /** Purges in one atomic write. */
  void purge(FolderDatabase.Handles handles, Update garbage, PurgeCutoff cutoff)
      throws RocksDBException {
    Map<byte[], Change> changes = new TreeMap<>(Keys::compare);
    for (StoredRow row : garbage.rows()) {
      Table table = tables.get(Keys.tableId(row.key()));
      if (table != null
          && Arrays.equals(row.value(), handles.rocks().get(handles.rows(), row.key()))) {
        changes.put(row.key(), new Change(row, cutoff.clean(table, row)));
      }
    }
    Deletions old = new Deletions();
    garbage.deletions().stream()
        .filter(piece -> cutoff.hasPassed(piece.timestamp()))
        .forEach(old::add);
    SpanChanges spans = hashes.changes(handles);
    try (WriteBatch batch = new WriteBatch()) {
      for (Deletion removed : deletions.remove(handles, old, batch, spans)) {
        removeHiddenCells(handles, removed, changes);
      }
      for (Change change : changes.values()) {
        write(handles, change, batch, spans);
      }
      if (batch.count() > 0) {
        // A read as of an earlier time would see the expired cells go.
        Runnable written = segments.changing(handles, batch, changes.keySet(), List.of());
        Runnable settled = deadRuns.changing(handles, batch, changes.keySet(), List.of());
        spans.write(handles, batch);
        written.run();
        settled.run();
      }
    }
    if (unflushedRows >= FLUSH_AFTER_ROWS || unflushedBytes >= FLUSH_AFTER_BYTES) {
      flush(handles);
    }
  }

  /** Starts a flush, whose file RocksDB then compacts if it is dense with removed keys. */
  void flush(FolderDatabase.Handles handles) throws RocksDBException {
    if (unflushedRows > 0) {
      unflushedRows = 0;
      unflushedBytes = 0;
      try (FlushOptions options = new FlushOptions()) {
        handles
            .rocks()
            .flush(options.setWaitForFlush(false).setAllowWriteStall(true), handles.families());
      }
    }
  }

  private static void removeHiddenCells(
      FolderDatabase.Handles handles, Deletion piece, Map<byte[], Change> changes)
      throws RocksDBException {
    try (BoundedIterator bounded = new BoundedIterator(handles, handles.rows(), piece.span())) {
      RocksIterator rows = bounded.get();
      for (rows.seekToFirst(); rows.isValid(); rows.next()) {
        StoredRow stored = new StoredRow(rows.key(), rows.value());
        Change cleaned = changes.get(stored.key());
        StoredRow left = cleaned == null ? stored : cleaned.after;
        if (left != null) {
          changes.put(stored.key(), new Change(stored, left.newerThan(piece.timestamp())));
        }
      }
      rows.status();
    }
  }

  private void write(
      FolderDatabase.Handles handles, Change change, WriteBatch batch, SpanChanges spans)
      throws RocksDBException {
    StoredRow after = change.after;
    if (change.before.equals(after)) {
      return;
    }
    if (after == null) {
      batch.delete(handles.rows(), change.before.key());
      indexes.remove(handles, change.before, batch);
    } else {
      batch.put(handles.rows(), after.key(), after.value());
      indexes.update(handles, change.before, after, batch);
    }
    spans.row(change.before, after);
    unflushedRows++;
    unflushedBytes += change.before.size();
  }
}
