package io.ringsql.storage.local.disk;

import static io.ringsql.storage.local.disk.BoundedIterator.visitRows;

import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * Deletes a table's rows outside some token ranges. The thread that writes rows does it a step at a
 * time, so that writes go on meanwhile.
 */
final class Eviction {
  private static final int STEP_ROWS = 2000;
  private static final int STEP_BYTES = 4 << 20;

  private final long tableId;
  private final StoredIndexes indexes;
  private final StoredHashes hashes;
  private final StoredDeadRuns deadRuns;
  private final StoredSegments segments;
  private final Queue<Span> gaps = new ArrayDeque<>();

  /** The rows below this key have been dealt with. */
  private byte[] reached = {};

  private boolean removedAny;

  Eviction(
      long tableId,
      List<TokenRange> owned,
      StoredIndexes indexes,
      StoredSegments segments,
      StoredHashes hashes,
      StoredDeadRuns deadRuns) {
    this.tableId = tableId;
    this.indexes = indexes;
    this.hashes = hashes;
    this.deadRuns = deadRuns;
    this.segments = segments;
    Span rest = Keys.table(tableId);
    for (TokenRange range : owned) {
      Span kept = Keys.tokens(tableId, range);
      if (Keys.compare(kept.start(), rest.start()) < 0) {
        throw new IllegalArgumentException("Ranges overlap or are out of order: " + owned);
      }
      gaps.add(rest.until(kept.start()));
      rest = rest.from(kept.end());
    }
    gaps.add(rest);
  }

  boolean isDone() {
    return gaps.isEmpty();
  }

  boolean removedAny() {
    return removedAny;
  }

  /** A row goes with its index entries, and a range tombstone only after the rows that it hides. */
  void step(FolderDatabase.Handles handles) throws RocksDBException {
    while (!gaps.isEmpty() && !holdsData(handles, gaps.element())) {
      gaps.remove();
    }
    Span gap = gaps.peek();
    if (gap == null) {
      return;
    }
    SpanChanges spans = hashes.changes(handles);
    try (WriteBatch batch = new WriteBatch();
        ReadOptions latest = new ReadOptions()) {
      Span rest = gap.from(reached);
      reached =
          indexes.existOn(tableId) || spans.areKept()
              ? unlistSome(handles, rest, batch, spans)
              : gap.end();
      // An empty range would take a sequence number that RocksDB forgets when it is reopened.
      if (!rest.isEmpty()) {
        batch.deleteRange(handles.rows(), rest.start(), reached);
      }
      if (!gap.contains(reached)) {
        StoredDeletions.forEach(handles, latest, gap, spans::removed);
        batch.deleteRange(handles.deletions(), gap.start(), gap.end());
        gaps.remove();
      }
      Runnable written = segments.changing(handles, batch, List.of(), List.of(gap));
      Runnable settled = deadRuns.changing(handles, batch, List.of(), List.of(gap));
      spans.write(handles, batch);
      written.run();
      settled.run();
      removedAny = true;
    }
  }

  private boolean holdsData(FolderDatabase.Handles handles, Span gap) throws RocksDBException {
    return !gap.isEmpty()
        && (BoundedIterator.findsKey(handles, handles.rows(), gap.from(reached))
            || BoundedIterator.findsKey(handles, handles.deletions(), gap));
  }

  /**
   * Takes a span's first rows out of indexes and hashes, and returns the key that it stopped at.
   */
  private byte[] unlistSome(
      FolderDatabase.Handles handles, Span span, WriteBatch batch, SpanChanges spans)
      throws RocksDBException {
    byte[] next =
        visitRows(
            handles,
            span,
            STEP_ROWS,
            STEP_BYTES,
            row -> {
              indexes.remove(handles, row, batch);
              spans.row(row, null);
            });
    return next == null ? span.end() : next;
  }
}
