package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.CommitQueue.Write;
import io.ringsql.storage.local.format.Deletion;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.replica.Update;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * One commit: a group of updates, merged in order with the stored rows. Updates are added and
 * merged in any number of steps, and then written. One thread at a time changes it.
 */
final class GroupMerge {
  private static final int MAX_ROW_BYTES = Limit.ROW_BYTES.maximum();

  /** For an update of this many rows, one seek first asks whether any row lies among them. */
  private static final int MIN_ROWS_TO_SEEK = 64;

  /** That seek gives up after this many removed keys. */
  private static final int MAX_SKIPPED_KEYS = 64;

  private final List<Write> group = new ArrayList<>();
  private final StoredDeletions deletions;
  private final StoredIndexes indexes;
  private final StoredHashes hashes;
  private final StoredDeadRuns deadRuns;
  private final StoredSegments segments;

  /** In the order of the keys, in which RocksDB is quickest. */
  private final Map<byte[], Version> rows = new TreeMap<>(Keys::compare);

  private Deletions deleted = new Deletions();
  private final IdentityHashMap<Write, RingSqlException> refused = new IdentityHashMap<>();

  private long bytes;
  private int mergedWrites;

  /** A row as it is stored, and as the updates accepted so far leave it. */
  private static final class Version {
    boolean known;
    @Nullable StoredRow stored;
    @Nullable StoredRow merged;

    /** What the update that is being merged has for this row. */
    final List<StoredRow> arriving = new ArrayList<>(2);
  }

  /** What a version was before an update that may yet be refused. */
  private record Undo(Version version, @Nullable StoredRow merged) {}

  GroupMerge(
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

  void add(List<Write> writes) {
    for (Write write : writes) {
      group.add(write);
      bytes += write.bytes();
    }
  }

  boolean isEmpty() {
    return group.isEmpty();
  }

  long bytes() {
    return bytes;
  }

  /**
   * Merges the updates that were added since the last call.
   *
   * @param previous the group before, unless that is known to be written
   */
  void merge(FolderDatabase.Handles handles, @Nullable GroupMerge previous)
      throws RocksDBException {
    for (; mergedWrites < group.size(); mergedWrites++) {
      Write write = group.get(mergedWrites);
      List<StoredRow> arriving = write.update().rows();
      boolean allNew = arriving.size() >= MIN_ROWS_TO_SEEK && liesApart(handles, arriving);
      List<Version> versions = new ArrayList<>(arriving.size());
      for (StoredRow row : arriving) {
        Version version = rows.computeIfAbsent(row.key(), key -> new Version());
        if (!version.known) {
          Version before = previous == null ? null : previous.rows.get(row.key());
          version.stored =
              before != null ? before.merged : allNew ? null : readStored(handles, row.key());
          version.merged = version.stored;
          version.known = true;
        }
        versions.add(version);
      }
      merge(handles, previous, write, versions);
    }
  }

  /** Forgets what was merged, but keeps the updates. */
  void reset() {
    rows.clear();
    refused.clear();
    deleted = new Deletions();
    mergedWrites = 0;
  }

  /** Writes and syncs what was merged. Only the thread that writes rows calls it. */
  void write(FolderDatabase.Handles handles) throws RocksDBException {
    SpanChanges spans = hashes.changes(handles);
    try (WriteBatch batch = new WriteBatch()) {
      List<byte[]> changed = new ArrayList<>(rows.size());
      for (Version row : rows.values()) {
        // What can be read has been synced, so a write that changes nothing is already durable.
        if (row.merged != null && !row.merged.equals(row.stored)) {
          batch.put(handles.rows(), row.merged.key(), row.merged.value());
          indexes.update(handles, row.stored, row.merged, batch);
          spans.row(row.stored, row.merged);
          changed.add(row.merged.key());
        }
      }
      deletions.merge(handles, deleted, batch, spans);
      if (batch.count() > 0) {
        Runnable written = segments.changing(handles, batch, changed, deleted.spans());
        Runnable settled = deadRuns.changing(handles, batch, changed, List.of());
        spans.write(handles, batch);
        written.run();
        settled.run();
      }
    }
  }

  void fail(RingSqlException failure) {
    group.forEach(write -> write.durable().completeExceptionally(failure));
  }

  /** Tells each update's caller the outcome, once the commit is durable. */
  void answer() {
    for (Write write : group) {
      RingSqlException refusal = refused.get(write);
      if (refusal == null) {
        write.durable().complete(null);
      } else {
        write.durable().completeExceptionally(refusal);
      }
    }
  }

  /** Says whether no stored row lies between the least and the greatest of some, as in a load. */
  private static boolean liesApart(FolderDatabase.Handles handles, List<StoredRow> arriving)
      throws RocksDBException {
    byte[] least = arriving.get(0).key();
    byte[] greatest = least;
    for (StoredRow row : arriving) {
      least = Keys.compare(row.key(), least) < 0 ? row.key() : least;
      greatest = Keys.compare(row.key(), greatest) > 0 ? row.key() : greatest;
    }
    Span hull = new Span(least, Keys.after(greatest));
    try (ReadOptions options = new ReadOptions().setMaxSkippableInternalKeys(MAX_SKIPPED_KEYS);
        BoundedIterator bounded = new BoundedIterator(handles, handles.rows(), options, hull)) {
      bounded.get().seekToFirst();
      bounded.get().status();
      return !bounded.get().isValid();
    } catch (RocksDBException e) {
      // If the fault lies in a row that is needed, reading that row reports it.
      return false;
    }
  }

  /** Rows are read one by one, since {@code multiGetAsList} takes a failed read for no row. */
  private static @Nullable StoredRow readStored(FolderDatabase.Handles handles, byte[] key)
      throws RocksDBException {
    byte[] value = handles.rocks().get(handles.rows(), key);
    return value == null ? null : new StoredRow(key, value);
  }

  private void merge(
      FolderDatabase.Handles handles,
      @Nullable GroupMerge previous,
      Write write,
      List<Version> versions)
      throws RocksDBException {
    Update update = write.update();
    List<Undo> undo = new ArrayList<>(versions.size());
    for (int i = 0; i < versions.size(); i++) {
      Version version = versions.get(i);
      if (version.arriving.isEmpty()) {
        undo.add(new Undo(version, version.merged));
      }
      version.arriving.add(update.rows().get(i));
    }
    boolean large = false;
    for (Undo change : undo) {
      Version version = change.version;
      if (version.merged != null && !version.arriving.contains(version.merged)) {
        version.arriving.add(version.merged);
      }
      version.merged = StoredRow.mergeAll(version.arriving);
      version.arriving.clear();
      large |= version.merged.size() > MAX_ROW_BYTES;
    }
    if (large && write.limited()) {
      try {
        List<Deletion> unwritten = new ArrayList<>(update.deletions());
        unwritten.addAll(deleted.pieces());
        if (previous != null) {
          unwritten.addAll(previous.deleted.pieces());
        }
        checkGrowth(handles, unwritten, undo);
      } catch (RingSqlException e) {
        if (e.state() != SqlState.LIMIT_EXCEEDED) {
          throw e;
        }
        undo.forEach(change -> change.version.merged = change.merged);
        refused.put(write, e.state().error("%s. The write was not applied", e.getMessage()));
        return;
      }
    }
    update.deletions().forEach(deleted::add);
  }

  private static void checkGrowth(
      FolderDatabase.Handles handles, List<Deletion> unwritten, List<Undo> changes)
      throws RocksDBException {
    for (Undo change : changes) {
      StoredRow after = change.version.merged;
      if (after != null && after.size() > MAX_ROW_BYTES) {
        // Values that a range tombstone hides do not count, so they must not stay either.
        long deletedAt = coveringTimestamp(handles, unwritten, after.key());
        StoredRow left = after.newerThan(deletedAt);
        StoredRow before = change.merged == null ? null : change.merged.newerThan(deletedAt);
        if (valueBytes(left) > valueBytes(before)) {
          Limit.ROW_BYTES.check(valueBytes(left));
        }
        change.version.merged = left == null ? change.merged : left;
      }
    }
  }

  /** Returns the timestamp of the newest range tombstone over a row, stored or not yet. */
  private static long coveringTimestamp(
      FolderDatabase.Handles handles, List<Deletion> unwritten, byte[] key)
      throws RocksDBException {
    List<Deletion> pieces = new ArrayList<>(unwritten);
    pieces.addAll(StoredDeletions.near(handles, Span.startingWith(key)));
    return pieces.stream()
        .filter(piece -> piece.span().contains(key))
        .mapToLong(Deletion::timestamp)
        .reduce(StoredRow.NOT_DELETED, Math::max);
  }

  private static long valueBytes(@Nullable StoredRow row) {
    return row == null ? 0 : row.valueBytes();
  }
}
