package io.ringsql.storage.local.disk;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.disk.StoredHashes.SpanId;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.hash.EntryHasher;
import io.ringsql.storage.local.hash.SpanSummary;
import io.ringsql.storage.local.hash.TokenSpans;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Snapshot;
import org.rocksdb.WriteBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares the stored summaries of some spans with their rows, and puts them right. Both are read
 * from one snapshot, on any thread, so writes go on meanwhile: a later write changes the stored and
 * the true summary alike, and leaves the error as it was found.
 */
final class SpanCheck {
  private static final Logger LOG = LoggerFactory.getLogger(SpanCheck.class);

  /** A check goes on to no further span once it has read this much. */
  private static final int MAX_BYTES = 4 << 20;

  private final StoredHashes hashes;
  private final long tableId;
  private final TokenSpans spans;
  private final BooleanSupplier closing;
  private final EntryHasher hasher = new EntryHasher();

  /**
   * The copy in memory from before the snapshot. If it has been replaced, the findings are void.
   */
  private final SpanSummary[] copy;

  private final SpanSummary[] actual;
  private final Map<SpanId, UnaryOperator<SpanSummary>> corrections = new LinkedHashMap<>();
  private int wrong;

  SpanCheck(
      FolderDatabase.Handles handles, StoredHashes hashes, long tableId, BooleanSupplier closing)
      throws RocksDBException {
    this.hashes = hashes;
    this.tableId = tableId;
    this.closing = closing;
    spans = requireNonNull(hashes.spans(handles));
    copy = hashes.table(handles, tableId);
    actual = new SpanSummary[spans.count()];
    Arrays.fill(actual, SpanSummary.EMPTY);
  }

  /** Reads the first spans of a range, and returns the last token that it has got to. */
  long read(FolderDatabase.Handles handles, TokenRange range) throws RocksDBException {
    int first = spans.indexOf(range.after() + 1);
    Snapshot snapshot = handles.rocks().getSnapshot();
    try (ReadOptions options = new ReadOptions()) {
      options.setSnapshot(snapshot).setFillCache(false);
      int last = addRows(handles, options, first, spans.indexOf(range.last()));
      addDeletions(handles, options, Keys.tokens(tableId, spans.range(first, last)));
      SpanSummary[] stored = StoredHashes.read(handles, options, tableId, spans);
      for (int i = first; i <= last; i++) {
        compare(i, stored[i], actual[i]);
      }
      return spans.range(last).last();
    } finally {
      handles.rocks().releaseSnapshot(snapshot);
    }
  }

  boolean hasCorrections() {
    return !corrections.isEmpty();
  }

  /** Returns how many complete summaries had a wrong hash. */
  int wrong() {
    return wrong;
  }

  /** Stores the corrections. Only the thread that writes rows may. */
  void correct(FolderDatabase.Handles handles) throws RocksDBException {
    if (copy != hashes.table(handles, tableId)) {
      wrong = 0;
      return;
    }
    try (WriteBatch batch = new WriteBatch()) {
      hashes.write(handles, batch, corrections);
    }
    if (wrong > 0) {
      LOG.error(
          "The rows of table {} did not match the hashes of {} spans. The next repair compares them",
          tableId,
          wrong);
    }
  }

  /** Returns the last span whose rows it has read. */
  private int addRows(FolderDatabase.Handles handles, ReadOptions options, int first, int last)
      throws RocksDBException {
    Span keys = Keys.tokens(tableId, spans.range(first, last));
    try (BoundedIterator bounded = new BoundedIterator(handles, handles.rows(), options, keys)) {
      RocksIterator rows = bounded.get();
      long bytes = 0;
      int reached = first;
      for (rows.seekToFirst(); rows.isValid(); rows.next()) {
        byte[] key = rows.key();
        int index = spans.indexOf(Keys.tokenOf(key));
        if (index > reached && bytes >= MAX_BYTES) {
          return reached;
        } else if (closing.getAsBoolean()) {
          throw SqlState.CONNECTION_CLOSED.error("The store is closed");
        }
        StoredRow row = new StoredRow(key, rows.value());
        actual[index] = actual[index].plus(hasher.of(row));
        bytes += row.size();
        reached = index;
      }
      rows.status();
      return last;
    }
  }

  private void addDeletions(FolderDatabase.Handles handles, ReadOptions options, Span keys)
      throws RocksDBException {
    StoredDeletions.forEach(
        handles,
        options,
        keys,
        piece -> {
          int index = spans.indexOf(Keys.tokenOf(piece.span().start()));
          actual[index] = actual[index].plus(hasher.of(piece));
        });
  }

  private void compare(int index, SpanSummary stored, SpanSummary found) {
    if (!stored.equals(found)) {
      wrong += stored.complete() && !stored.matches(found) ? 1 : 0;
      corrections.put(new SpanId(tableId, index), summary -> summary.corrected(stored, found));
    }
  }
}
