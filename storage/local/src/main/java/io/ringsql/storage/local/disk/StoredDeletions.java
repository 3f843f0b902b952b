package io.ringsql.storage.local.disk;

import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.format.Deletion;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/**
 * The column family of range tombstones. It holds the pieces of one {@link Deletions}, each under
 * its start, so a single seek finds the one that covers a row.
 */
final class StoredDeletions {
  /** Seeks step over removed pieces until a compaction, so one is forced after this many. */
  private static final int MAX_REMOVED = 1000;

  /** Reads of any other table skip this family. An id is added before its first deletion lands. */
  private final Set<Long> tableIds = ConcurrentHashMap.newKeySet();

  // Only the writing thread uses these.
  private int removed;
  private byte[] lastRemoved = {};

  StoredDeletions(Collection<Long> tableIds) {
    this.tableIds.addAll(tableIds);
  }

  boolean mayExistIn(long tableId) {
    return tableIds.contains(tableId);
  }

  /** Returns the piece at a valid iterator. */
  static Deletion current(RocksIterator iterator) {
    return Deletion.ofEntry(iterator.key(), iterator.value());
  }

  /** Visits the pieces that start in a span. */
  static void forEach(
      FolderDatabase.Handles handles, ReadOptions options, Span span, Consumer<Deletion> visitor)
      throws RocksDBException {
    try (BoundedIterator bounded =
        new BoundedIterator(handles, handles.deletions(), options, span)) {
      RocksIterator pieces = bounded.get();
      for (pieces.seekToFirst(); pieces.isValid(); pieces.next()) {
        visitor.accept(current(pieces));
      }
      pieces.status();
    }
  }

  /** Moves to the last piece that starts below {@code key}. */
  static void seekBelow(RocksIterator iterator, byte[] key) {
    iterator.seekForPrev(key);
    if (iterator.isValid() && Arrays.equals(iterator.key(), key)) {
      iterator.prev();
    }
  }

  /** Moves to the last piece that starts below {@code key} or, if none does, to the first. */
  static void seekNear(RocksIterator iterator, byte[] key) throws RocksDBException {
    seekBelow(iterator, key);
    if (!iterator.isValid()) {
      iterator.status();
      iterator.seek(key);
    }
  }

  /** Adds to {@code batch} the writes that merge {@code added} into what is stored. */
  void merge(FolderDatabase.Handles handles, Deletions added, WriteBatch batch, SpanChanges spans)
      throws RocksDBException {
    if (added.pieces().isEmpty()) {
      return;
    }
    Deletions before = neighbours(handles, added);
    Deletions after = new Deletions();
    before.pieces().forEach(after::add);
    added.pieces().forEach(after::add);
    replace(handles, before, after, batch, spans);
  }

  /** Adds to {@code batch} what {@link Deletions#remove} does, and returns the removed parts. */
  List<Deletion> remove(
      FolderDatabase.Handles handles, Deletions unwanted, WriteBatch batch, SpanChanges spans)
      throws RocksDBException {
    Deletions before = neighbours(handles, unwanted);
    Deletions after = new Deletions();
    before.pieces().forEach(after::add);
    List<Deletion> parts = new ArrayList<>();
    unwanted.pieces().forEach(piece -> parts.addAll(after.remove(piece)));
    replace(handles, before, after, batch, spans);
    return parts;
  }

  private void replace(
      FolderDatabase.Handles handles,
      Deletions before,
      Deletions after,
      WriteBatch batch,
      SpanChanges spans)
      throws RocksDBException {
    for (Deletion piece : before.pieces()) {
      if (!after.has(piece)) {
        spans.removed(piece);
      }
      if (!after.hasPieceAt(piece.span().start())) {
        batch.delete(handles.deletions(), piece.span().start());
        lastRemoved = piece.span().start();
        removed++;
      }
    }
    for (Deletion piece : after.pieces()) {
      if (!before.has(piece)) {
        spans.added(piece);
        tableIds.add(Keys.tableId(piece.span().start()));
        Encoder value = new Encoder().writeBytes(piece.span().end()).writeLong(piece.timestamp());
        batch.put(handles.deletions(), piece.span().start(), value.toArray());
      }
    }
  }

  boolean needCompacting() {
    return removed >= MAX_REMOVED;
  }

  /** Compacts the partition that last lost a piece, which tends to be one that loses many. */
  void compact(FolderDatabase.Handles handles) throws RocksDBException {
    removed = 0;
    Span partition = Span.startingWith(Keys.partitionOf(lastRemoved));
    try (CompactRangeOptions options = new CompactRangeOptions()) {
      options
          .setExclusiveManualCompaction(false)
          .setBottommostLevelCompaction(
              CompactRangeOptions.BottommostLevelCompaction.kForceOptimized);
      handles
          .rocks()
          .compactRange(handles.deletions(), partition.start(), partition.end(), options);
    }
  }

  /** Returns the stored pieces that overlap or touch the added ones. */
  private static Deletions neighbours(FolderDatabase.Handles handles, Deletions added)
      throws RocksDBException {
    Deletions found = new Deletions();
    for (Deletion deletion : added.pieces()) {
      near(handles, deletion.span()).forEach(found::add);
    }
    return found;
  }

  /** Returns the stored pieces that start in a span or at its end, and the one before them. */
  static List<Deletion> near(FolderDatabase.Handles handles, Span span) throws RocksDBException {
    List<Deletion> found = new ArrayList<>();
    Span partition = Span.startingWith(Keys.partitionOf(span.start()));
    try (BoundedIterator bounded = new BoundedIterator(handles, handles.deletions(), partition)) {
      RocksIterator iterator = bounded.get();
      for (seekNear(iterator, span.start()); iterator.isValid(); iterator.next()) {
        Deletion piece = current(iterator);
        if (Keys.compare(piece.span().start(), span.end()) > 0) {
          break;
        }
        found.add(piece);
      }
      iterator.status();
    }
    return found;
  }
}
