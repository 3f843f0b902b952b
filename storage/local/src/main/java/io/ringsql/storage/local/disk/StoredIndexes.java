package io.ringsql.storage.local.disk;

import static io.ringsql.storage.local.disk.BoundedIterator.visitRows;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.local.disk.BoundedIterator.RowVisitor;
import io.ringsql.storage.local.format.IndexKeys;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.type.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/**
 * The column family of index entries. Only the thread that writes rows changes it, and that thread
 * fills a new index a step at a time between commits, so a fill cannot race with a write.
 *
 * <p>The last step stores a mark. An index that lacks it is not read, and is filled again after a
 * restart.
 */
final class StoredIndexes {
  private static final int STEP_ROWS = 1000;
  private static final int STEP_BYTES = 1 << 20;
  private static final byte[] EMPTY = {};

  /** The indexes of one version of the schema. */
  private record Target(
      long version,
      Map<Bytes, IndexKeys> byPrefix,
      Map<Long, List<IndexKeys>> byTable,
      CompletableFuture<Void> reached) {}

  private volatile Target target =
      new Target(0, Map.of(), Map.of(), CompletableFuture.completedFuture(null));

  // Only the writing thread uses these.
  private long sweptVersion;

  /** By the prefix of each unfilled index, the key of the next row to list. */
  private final Map<Bytes, byte[]> fills = new LinkedHashMap<>();

  /** Has later writes keep up the indexes of a schema, unless a newer one is known. */
  synchronized void follow(Schema schema) {
    Target before = target;
    if (schema.version() <= before.version) {
      return;
    }
    Map<Bytes, IndexKeys> byPrefix = new HashMap<>();
    Map<Long, List<IndexKeys>> byTable = new HashMap<>();
    for (Keyspace keyspace : schema.keyspaces().values()) {
      for (Index index : keyspace.readableIndexes()) {
        IndexKeys keys = new IndexKeys(schema.table(keyspace.name(), index.table()), index);
        byPrefix.put(keys.prefix(), keys);
        byTable.computeIfAbsent(keys.tableId(), id -> new ArrayList<>()).add(keys);
      }
    }
    CompletableFuture<Void> reached =
        before.reached.isDone() ? new CompletableFuture<>() : before.reached;
    target = new Target(schema.version(), byPrefix, byTable, reached);
  }

  /** Completes when no index is left to fill or remove. */
  CompletableFuture<Void> settled() {
    return target.reached.copy();
  }

  boolean hasWork() {
    return !target.reached.isDone();
  }

  /** Stops filling until the next schema or the next start. */
  synchronized void abandon(RingSqlException cause) {
    target.reached.completeExceptionally(cause);
  }

  /** Adds to {@code batch} what a change of a row does to the entries of its table's indexes. */
  void update(
      FolderDatabase.Handles handles, @Nullable StoredRow before, StoredRow after, WriteBatch batch)
      throws RocksDBException {
    for (IndexKeys index : target.byTable.getOrDefault(Keys.tableId(after.key()), List.of())) {
      Set<Bytes> added = index.termsOf(after);
      for (Bytes old : before == null ? Set.<Bytes>of() : index.termsOf(before)) {
        if (!added.remove(old)) {
          batch.delete(handles.indexes(), IndexKeys.entry(old.toArray(), after.key()));
        }
      }
      list(handles, added, after, batch);
    }
  }

  /** Adds to {@code batch} the removal of a row's entries. */
  void remove(FolderDatabase.Handles handles, StoredRow row, WriteBatch batch)
      throws RocksDBException {
    for (IndexKeys index : target.byTable.getOrDefault(Keys.tableId(row.key()), List.of())) {
      for (Bytes term : index.termsOf(row)) {
        batch.delete(handles.indexes(), IndexKeys.entry(term.toArray(), row.key()));
      }
    }
  }

  boolean existOn(long tableId) {
    return target.byTable.containsKey(tableId);
  }

  /** Removes the indexes that have left the schema, and finds those that need filling. */
  void plan(FolderDatabase.Handles handles) throws RocksDBException {
    Target current = target;
    if (current.version != sweptVersion) {
      removeOthers(handles, current);
      planFills(handles, current);
      sweptVersion = current.version;
    }
    if (fills.isEmpty()) {
      finish(current);
    }
  }

  boolean needFilling() {
    return !fills.isEmpty();
  }

  /** Lists a bounded number of rows in an index that needs filling. */
  void fillSome(FolderDatabase.Handles handles) throws RocksDBException {
    Map.Entry<Bytes, byte[]> next = fills.entrySet().iterator().next();
    IndexKeys index = target.byPrefix.get(next.getKey());
    // It may have been dropped since the plan, and then the next plan forgets it.
    if (index != null) {
      fill(handles, index, next.getValue());
    }
  }

  private synchronized void finish(Target done) {
    if (done.version == target.version) {
      done.reached.complete(null);
    }
  }

  /** An index loses its mark and its entries at once, so no snapshot has one without the other. */
  private static void removeOthers(FolderDatabase.Handles handles, Target kept)
      throws RocksDBException {
    try (RocksIterator iterator = handles.rocks().newIterator(handles.indexes())) {
      iterator.seekToFirst();
      while (iterator.isValid()) {
        Bytes prefix = IndexKeys.prefixOf(iterator.key());
        Span span = Span.startingWith(prefix.toArray());
        if (!kept.byPrefix.containsKey(prefix)) {
          handles
              .rocks()
              .deleteRange(handles.indexes(), handles.synced(), span.start(), span.end());
        }
        iterator.seek(span.end());
      }
      iterator.status();
    }
  }

  private void planFills(FolderDatabase.Handles handles, Target wanted) throws RocksDBException {
    fills.keySet().retainAll(wanted.byPrefix.keySet());
    for (IndexKeys index : wanted.byPrefix.values()) {
      if (handles.rocks().get(handles.indexes(), index.prefix().toArray()) == null) {
        fills.putIfAbsent(index.prefix(), Keys.table(index.tableId()).start());
      }
    }
  }

  private void fill(FolderDatabase.Handles handles, IndexKeys index, byte[] from)
      throws RocksDBException {
    Span rest = Keys.table(index.tableId()).from(from);
    try (WriteBatch batch = new WriteBatch()) {
      RowVisitor listing = row -> list(handles, index.termsOf(row), row, batch);
      byte[] next = visitRows(handles, rest, STEP_ROWS, STEP_BYTES, listing);
      if (next != null) {
        handles.rocks().write(handles.synced(), batch);
        fills.put(index.prefix(), next);
      } else {
        batch.put(handles.indexes(), index.prefix().toArray(), EMPTY);
        handles.rocks().write(handles.synced(), batch);
        fills.remove(index.prefix());
      }
    }
  }

  private static void list(
      FolderDatabase.Handles handles, Set<Bytes> terms, StoredRow row, WriteBatch batch)
      throws RocksDBException {
    for (Bytes term : terms) {
      batch.put(handles.indexes(), IndexKeys.entry(term.toArray(), row.key()), EMPTY);
    }
  }
}
