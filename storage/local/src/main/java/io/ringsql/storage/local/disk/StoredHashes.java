package io.ringsql.storage.local.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.hash.SpanMap;
import io.ringsql.storage.local.hash.SpanSummary;
import io.ringsql.storage.local.hash.TokenSpans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/**
 * The column family of span hashes, which has the summary of each span that is not empty, and a
 * copy in memory of each table's that are in use. It has nothing until {@link #cut} is first
 * called. Only the thread that writes rows changes it.
 *
 * <p>In memory, a span is not complete from before a write to it can be read until that is synced.
 * So if it has the same complete summary before and after a read, the read saw just those rows.
 */
final class StoredHashes {
  private static final byte[] CUTS = "spans".getBytes(UTF_8);

  // Guarded by this, as the arrays are.
  private @Nullable RocksDB loadedFrom;
  private @Nullable TokenSpans spans;
  private final Map<Long, SpanSummary[]> tables = new HashMap<>();

  /** Starts the changes of one batch. */
  synchronized SpanChanges changes(FolderDatabase.Handles handles) throws RocksDBException {
    return new SpanChanges(this, spans(handles));
  }

  /** Returns null if no hashes are kept. */
  synchronized @Nullable TokenSpans spans(FolderDatabase.Handles handles) throws RocksDBException {
    // Reopening the database can bring back a write that had failed.
    if (!handles.rocks().equals(loadedFrom)) {
      byte[] cuts = handles.rocks().get(handles.metadata(), CUTS);
      spans = cuts == null ? null : TokenSpans.decode(cuts);
      tables.clear();
      loadedFrom = handles.rocks();
    }
    return spans;
  }

  synchronized SpanMap map(FolderDatabase.Handles handles, long tableId) throws RocksDBException {
    TokenSpans current = spans(handles);
    return current == null ? SpanMap.UNKNOWN : new SpanMap(current, table(handles, tableId));
  }

  /**
   * Returns the copy of a table's summaries. It is replaced by another array when the spans change,
   * a write fails, or the table is dropped.
   */
  synchronized SpanSummary[] table(FolderDatabase.Handles handles, long tableId)
      throws RocksDBException {
    TokenSpans current = requireNonNull(spans(handles));
    SpanSummary[] summaries = tables.get(tableId);
    if (summaries == null) {
      try (ReadOptions latest = new ReadOptions()) {
        summaries = read(handles, latest, tableId, current);
      }
      tables.put(tableId, summaries);
    }
    return summaries;
  }

  /** Returns what is stored for a table, which is slower, but complete also during a write. */
  synchronized SpanMap synced(FolderDatabase.Handles handles, long tableId)
      throws RocksDBException {
    TokenSpans current = spans(handles);
    try (ReadOptions latest = new ReadOptions()) {
      return current == null
          ? SpanMap.UNKNOWN
          : new SpanMap(current, read(handles, latest, tableId, current));
    }
  }

  /**
   * Adds to a batch the removal of a table's summaries. Once it is written, {@link #forget} them.
   */
  static void drop(FolderDatabase.Handles handles, Span table, WriteBatch batch)
      throws RocksDBException {
    if (handles.hashes() != null) {
      batch.deleteRange(family(handles), table.start(), table.end());
    }
  }

  /** Drops the copies of tables that have left the schema. */
  synchronized void forget(LongPredicate dropped) {
    tables.keySet().removeIf(dropped::test);
  }

  /** Writes a batch, together with a change to the summary of each span that it touches. */
  void write(
      FolderDatabase.Handles handles,
      WriteBatch batch,
      Map<SpanId, UnaryOperator<SpanSummary>> changes)
      throws RocksDBException {
    List<Runnable> publications = new ArrayList<>(changes.size());
    try {
      synchronized (this) {
        for (Map.Entry<SpanId, UnaryOperator<SpanSummary>> change : changes.entrySet()) {
          SpanId span = change.getKey();
          SpanSummary[] summaries = table(handles, span.table());
          SpanSummary after = change.getValue().apply(summaries[span.index()]);
          put(handles, batch, span.table(), requireNonNull(spans).range(span.index()), after);
          summaries[span.index()] = after.plus(SpanSummary.UNKNOWN);
          publications.add(() -> summaries[span.index()] = after);
        }
      }
      handles.rocks().write(handles.synced(), batch);
    } catch (RocksDBException | RuntimeException | OutOfMemoryError e) {
      synchronized (this) {
        loadedFrom = null;
      }
      throw e;
    }
    synchronized (this) {
      publications.forEach(Runnable::run);
    }
  }

  /**
   * Changes to other spans. Those that lose a cut between them are added up. The parts of one that
   * gains a cut are not complete, unless it was empty.
   */
  synchronized void cut(FolderDatabase.Handles handles, TokenSpans next, Set<Long> tableIds)
      throws RocksDBException {
    TokenSpans former = spans(handles);
    try (WriteBatch batch = new WriteBatch()) {
      for (long tableId : tableIds) {
        SpanMap before = map(handles, tableId);
        for (int i = 0; former != null && i < former.count(); i++) {
          TokenRange range = former.range(i);
          if (!isSpanOf(next, range) && !before.summary(range).isEmpty()) {
            put(handles, batch, tableId, range, SpanSummary.EMPTY);
          }
        }
        for (int i = 0; i < next.count(); i++) {
          TokenRange range = next.range(i);
          if ((former == null || !isSpanOf(former, range)) && !before.summary(range).isEmpty()) {
            put(handles, batch, tableId, range, before.summary(range));
          }
        }
      }
      batch.put(handles.metadata(), CUTS, next.encode());
      handles.rocks().write(handles.synced(), batch);
    } finally {
      loadedFrom = null;
    }
  }

  /** Reads a table's summaries from the column family. */
  static SpanSummary[] read(
      FolderDatabase.Handles handles, ReadOptions options, long tableId, TokenSpans spans)
      throws RocksDBException {
    SpanSummary[] summaries = new SpanSummary[spans.count()];
    Arrays.fill(summaries, SpanSummary.EMPTY);
    try (BoundedIterator bounded =
        new BoundedIterator(handles, family(handles), options, Keys.table(tableId))) {
      RocksIterator entries = bounded.get();
      for (entries.seekToFirst(); entries.isValid(); entries.next()) {
        summaries[spans.indexOf(Keys.tokenOf(entries.key()))] = SpanSummary.decode(entries.value());
      }
      entries.status();
    }
    return summaries;
  }

  private static boolean isSpanOf(TokenSpans spans, TokenRange range) {
    return spans.range(spans.indexOf(range.last())).equals(range);
  }

  private static void put(
      FolderDatabase.Handles handles,
      WriteBatch batch,
      long tableId,
      TokenRange span,
      SpanSummary summary)
      throws RocksDBException {
    byte[] key = Keys.ofToken(tableId, span.last());
    if (summary.isEmpty()) {
      batch.delete(family(handles), key);
    } else {
      batch.put(family(handles), key, summary.encode());
    }
  }

  /** Only an older folder that is open for reading lacks the family, and that has no cuts. */
  private static ColumnFamilyHandle family(FolderDatabase.Handles handles) {
    return requireNonNull(handles.hashes());
  }

  /** One span of one table. */
  record SpanId(long table, int index) {}
}
