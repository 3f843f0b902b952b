package io.ringsql.storage.local.disk;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.local.disk.StoredHashes.SpanId;
import io.ringsql.storage.local.format.Deletion;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.hash.EntryHasher;
import io.ringsql.storage.local.hash.SpanSummary;
import io.ringsql.storage.local.hash.TokenSpans;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/** What one batch does to the hashes of its spans. Each batch that changes rows is written here. */
final class SpanChanges {
  private final StoredHashes stored;
  private final @Nullable TokenSpans spans;
  private final Map<SpanId, SpanSummary> sums = new LinkedHashMap<>();
  private @Nullable EntryHasher hasher;

  /** Without {@code spans}, no hashes are kept. */
  SpanChanges(StoredHashes stored, @Nullable TokenSpans spans) {
    this.stored = stored;
    this.spans = spans;
  }

  boolean areKept() {
    return spans != null;
  }

  /** Notes that a row is added, replaced or removed. */
  void row(@Nullable StoredRow before, @Nullable StoredRow after) {
    if (areKept() && before != null) {
      add(before.key(), hasher().of(before).negated());
    }
    if (areKept() && after != null) {
      add(after.key(), hasher().of(after));
    }
  }

  void added(Deletion piece) {
    if (areKept()) {
      add(piece.span().start(), hasher().of(piece));
    }
  }

  void removed(Deletion piece) {
    if (areKept()) {
      add(piece.span().start(), hasher().of(piece).negated());
    }
  }

  /** Adds the new hashes to the batch, and writes it. */
  void write(FolderDatabase.Handles handles, WriteBatch batch) throws RocksDBException {
    Map<SpanId, UnaryOperator<SpanSummary>> changes = new LinkedHashMap<>();
    sums.forEach((span, sum) -> changes.put(span, summary -> summary.changedBy(sum)));
    stored.write(handles, batch, changes);
  }

  private void add(byte[] key, SpanSummary change) {
    int index = requireNonNull(spans).indexOf(Keys.tokenOf(key));
    sums.merge(new SpanId(Keys.tableId(key), index), change, SpanSummary::plus);
  }

  private EntryHasher hasher() {
    if (hasher == null) {
      hasher = new EntryHasher();
    }
    return hasher;
  }
}
