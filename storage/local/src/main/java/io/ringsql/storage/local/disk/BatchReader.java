package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.local.format.Deletion;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.PackedRows;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.type.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.ReadTier;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Snapshot;
import org.rocksdb.Status;

/** Reads one batch from one snapshot. Where it stops depends on the data alone. */
final class BatchReader implements AutoCloseable {
  private static final int MAX_BYTES = 1 << 20;
  private static final int SMALL_ROW_BYTES = 64 << 10;

  /** Takes a row whose size is not yet known, so that a large one is never put on the heap. */
  private static final ThreadLocal<byte[]> SMALL_ROW =
      ThreadLocal.withInitial(() -> new byte[SMALL_ROW_BYTES]);

  private final FolderDatabase.Handles handles;
  private final Scan scan;
  private final int maxRows;
  private final Snapshot snapshot;

  private final ReadOptions options;
  private final @Nullable BoundedIterator deletionIterator;

  private final PackedRows rows = new PackedRows();
  private final List<StoredRow> statics = new ArrayList<>(0);
  private final Deletions deletions = new Deletions();

  /** Rows read or skipped, and deletions read. */
  private int entries;

  private long bytes;

  /**
   * The partition whose static cells were last looked for, and those cells unless they are in the
   * batch already.
   */
  private byte[] partition = {};

  private @Nullable StoredRow unusedStatics;

  /** Whether an index lists those cells, and so stands for all rows of the partition. */
  private boolean listsPartition;

  private BatchReader(
      FolderDatabase.Handles handles,
      StoredDeletions stored,
      Scan scan,
      int maxRows,
      ReadTier tier) {
    this.handles = handles;
    this.scan = scan;
    this.maxRows = maxRows;
    snapshot = handles.rocks().getSnapshot();
    options = new ReadOptions().setReadTier(tier).setSnapshot(snapshot);
    // The bounds keep it out of a dropped table's remains, which can be slow to step over.
    long tableId = scan.table().id();
    deletionIterator =
        stored.mayExistIn(tableId)
            ? new BoundedIterator(handles, handles.deletions(), options, Keys.table(tableId))
            : null;
  }

  /**
   * Reads a batch, and reports a failure in the store's health too.
   *
   * @param caches whether the blocks that it reads stay in the cache
   */
  static ReplicaBatch read(
      FolderDatabase database,
      StoredDeletions stored,
      Scan scan,
      @Nullable Bytes position,
      int maxRows,
      boolean caches) {
    try {
      return database.use(handles -> read(handles, stored, scan, position, maxRows, caches));
    } catch (RingSqlException e) {
      database.health().noteFailedRead(e);
      throw e;
    }
  }

  static ReplicaBatch read(
      FolderDatabase.Handles handles,
      StoredDeletions stored,
      Scan scan,
      @Nullable Bytes position,
      int maxRows,
      boolean caches)
      throws RocksDBException {
    List<Scan.Step> steps = scan.stepsFrom(position);
    long tableId = scan.table().id();
    if (position == null
        && steps.size() == 1
        && steps.get(0).singleRow()
        && !scan.meetsStatics()
        && !stored.mayExistIn(tableId)) {
      byte[] key = steps.get(0).span().start();
      byte[] value = handles.rocks().get(handles.rows(), key);
      // The table's first deletion may have landed together with the value just read.
      if (!stored.mayExistIn(tableId)) {
        return ofRow(key, value);
      }
    }
    try (BatchReader reader =
        new BatchReader(handles, stored, scan, maxRows, ReadTier.READ_ALL_TIER)) {
      reader.options.setFillCache(caches);
      byte[] end = reader.readFrom(steps, position == null ? null : position.toArray());
      if (end != null) {
        reader.enter(end);
      }
      return new ReplicaBatch(
          reader.rows, reader.statics, reader.deletions, end == null ? null : Bytes.copyOf(end));
    }
  }

  /** Tries the read of a single small row, with RocksDB forbidden to touch the disk. */
  static Optional<ReplicaBatch> readFromMemory(
      FolderDatabase.Handles handles, StoredDeletions stored, Scan scan) throws RocksDBException {
    List<Scan.Step> steps = scan.stepsFrom(null);
    if (steps.size() != 1 || !steps.get(0).singleRow() || scan.meetsStatics()) {
      return Optional.empty();
    }
    try {
      byte[] key = steps.get(0).span().start();
      byte[] room = SMALL_ROW.get();
      int length = handles.rocks().get(handles.rows(), handles.memoryOnly(), key, room);
      if (length > SMALL_ROW_BYTES) {
        return Optional.empty();
      }
      // Asked after the get, since the table's first deletion may have landed with the value.
      if (!stored.mayExistIn(scan.table().id())) {
        return Optional.of(
            ofRow(key, length == RocksDB.NOT_FOUND ? null : Arrays.copyOf(room, length)));
      }
      try (BatchReader reader =
          new BatchReader(handles, stored, scan, 1, ReadTier.BLOCK_CACHE_TIER)) {
        return reader.readFrom(steps, null) == null
            ? Optional.of(new ReplicaBatch(reader.rows, reader.deletions, null))
            : Optional.empty();
      }
    } catch (RocksDBException e) {
      if (e.getStatus() != null && e.getStatus().getCode() == Status.Code.Incomplete) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static ReplicaBatch ofRow(byte[] key, byte @Nullable [] value) {
    return new ReplicaBatch(
        value == null ? List.of() : List.of(new StoredRow(key, value)), new Deletions(), null);
  }

  /** Returns the position at which the batch became full, or null if it never did. */
  private byte @Nullable [] readFrom(List<Scan.Step> steps, byte @Nullable [] position)
      throws RocksDBException {
    Scan.Lookup lookup = scan.lookup();
    try (IndexCandidates candidates =
        lookup == null ? null : IndexCandidates.open(handles, options, lookup, maxRows)) {
      if (candidates == null) {
        return readSteps(steps, position);
      }
      for (Scan.Step step : steps) {
        Span span = position == null ? step.span() : scan.past(step.span(), position);
        // The last batch may have ended within a partition that the index lists as a whole.
        byte[] key =
            enter(span.start()) && listsPartition
                ? Keys.statics(partition)
                : candidates.firstIn(span);
        for (; key != null; key = candidates.firstIn(span)) {
          boolean whole = Keys.isStatic(key);
          Span listed = Span.startingWith(whole ? Keys.partitionOf(key) : key);
          byte[] end = readSteps(List.of(new Scan.Step(listed, !whole)), span.start());
          if (end != null) {
            return end;
          }
          span = span.from(listed.end());
        }
      }
    }
    return null;
  }

  /**
   * Looks for the static cells of the partition at a position or key, and says whether there is
   * such a partition.
   */
  private boolean enter(byte[] position) throws RocksDBException {
    byte[] prefix = scan.meetsStatics() ? Keys.partitionAt(position) : null;
    if (prefix != null && !Arrays.equals(prefix, partition)) {
      partition = prefix;
      byte[] key = Keys.statics(prefix);
      byte[] value = handles.rocks().get(handles.rows(), options, key);
      unusedStatics = value == null ? null : new StoredRow(key, value);
      boolean wanted = unusedStatics != null && scan.isCandidate(unusedStatics);
      listsPartition = wanted && scan.lookup() != null;
      if (wanted) {
        useStatics();
      }
    }
    return prefix != null;
  }

  private void useStatics() {
    if (unusedStatics != null) {
      // Those of the first partition do not count, so that a batch always gets past them.
      bytes += statics.isEmpty() ? 0 : unusedStatics.size();
      statics.add(unusedStatics);
      unusedStatics = null;
    }
  }

  private byte @Nullable [] readSteps(List<Scan.Step> steps, byte @Nullable [] position)
      throws RocksDBException {
    for (Scan.Step step : steps) {
      Span span = position == null ? step.span() : scan.past(step.span(), position);
      if (isFull()) {
        return scan.entry(span);
      }
      enter(scan.entry(span));
      // Deletions get an allowance of their own, or they could keep a batch from reaching a row.
      List<Deletion> pieces = new ArrayList<>();
      Span reached =
          deletionIterator == null ? span : readDeletions(deletionIterator.get(), span, pieces);
      reached = step.singleRow() ? readRow(step, reached) : readRows(reached);
      for (Deletion piece : pieces) {
        deletions.add(piece.over(piece.span().intersection(reached)));
        entries++;
        bytes += piece.size();
      }
      if (!reached.equals(span)) {
        return scan.exit(reached);
      }
    }
    return null;
  }

  /** Adds pieces that overlap a span, and returns the part of it for which none is missing. */
  private Span readDeletions(RocksIterator iterator, Span span, List<Deletion> pieces)
      throws RocksDBException {
    if (scan.reversed()) {
      StoredDeletions.seekBelow(iterator, span.end());
    } else {
      StoredDeletions.seekNear(iterator, span.start());
    }
    long size = 0;
    for (; iterator.isValid(); advance(iterator)) {
      Deletion piece = StoredDeletions.current(iterator);
      if (scan.compare(scan.entry(piece.span()), scan.exit(span)) >= 0) {
        break;
      }
      if (pieces.size() >= maxRows || size >= MAX_BYTES) {
        return scan.before(span, scan.entry(piece.span()));
      }
      if (!piece.span().intersection(span).isEmpty()) {
        pieces.add(piece);
        size += piece.size();
      }
    }
    iterator.status();
    return span;
  }

  private Span readRow(Scan.Step step, Span span) throws RocksDBException {
    byte[] key = step.span().start();
    byte[] value = span.contains(key) ? handles.rocks().get(handles.rows(), options, key) : null;
    if (value != null) {
      add(new StoredRow(key, value));
    }
    return span;
  }

  /** Adds rows of a span, and returns the part of it for which none is missing. */
  private Span readRows(Span span) throws RocksDBException {
    if (span.isEmpty()) {
      return span;
    } else if (scan.wantsEveryRow()) {
      return copyRows(span);
    }
    try (BoundedIterator bounded = new BoundedIterator(handles, handles.rows(), options, span)) {
      RocksIterator iterator = bounded.get();
      seek(iterator, scan.entry(span));
      while (iterator.isValid()) {
        byte[] key = iterator.key();
        if (isFull()) {
          return upTo(key, span);
        }
        enter(key);
        boolean isStatic = scan.meetsStatics() && Keys.isStatic(key);
        byte[] skipTo = isStatic ? null : scan.skipFrom(key);
        if (isStatic) {
          entries++;
          advance(iterator);
        } else if (skipTo == null) {
          add(new StoredRow(key, iterator.value()));
          advance(iterator);
        } else {
          entries++;
          seek(iterator, skipTo);
        }
      }
      iterator.status();
      return span;
    }
  }

  /** Does the same where no row needs a look, so that each goes straight into the batch. */
  private Span copyRows(Span span) throws RocksDBException {
    try (BoundedIterator bounded = new BoundedIterator(handles, handles.rows(), options, span)) {
      RocksIterator iterator = bounded.get();
      PackedRows.Part key = iterator::key;
      PackedRows.Part value = iterator::value;
      for (seek(iterator, scan.entry(span)); iterator.isValid(); advance(iterator)) {
        if (isFull()) {
          return upTo(iterator.key(), span);
        }
        bytes += rows.add(key, value);
        entries++;
      }
      iterator.status();
      return span;
    }
  }

  private Span upTo(byte[] key, Span span) {
    return scan.before(span, scan.entry(Span.startingWith(key)));
  }

  private void seek(RocksIterator iterator, byte[] position) {
    if (scan.reversed()) {
      StoredDeletions.seekBelow(iterator, position);
    } else {
      iterator.seek(position);
    }
  }

  private void advance(RocksIterator iterator) {
    if (scan.reversed()) {
      iterator.prev();
    } else {
      iterator.next();
    }
  }

  private void add(StoredRow row) {
    if (listsPartition || scan.isCandidate(row)) {
      rows.add(row);
      useStatics();
    }
    entries++;
    bytes += row.size();
  }

  private boolean isFull() {
    return entries >= maxRows || bytes >= MAX_BYTES;
  }

  @Override
  public void close() {

    if (deletionIterator != null) {
      deletionIterator.close();
    }
    options.close();

    handles.rocks().releaseSnapshot(snapshot);
  }
}
