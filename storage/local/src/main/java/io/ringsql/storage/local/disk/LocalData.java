package io.ringsql.storage.local.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.dead.DeadRows;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.PurgeCutoff;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.local.segment.LocalRead;
import io.ringsql.storage.local.segment.SegmentPolicy;
import io.ringsql.storage.local.segment.Segments;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.Range;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One machine's rows, and a few named blobs of metadata. It stores no schema: its owner checks that
 * a request's table is current, and for a read does so again afterwards, in case it was dropped.
 *
 * <p>Thread-safe. It keeps nothing open between calls, so an abandoned read costs nothing, and a
 * call after {@link #close} just fails. A method that returns no future may block on the disk.
 */
public class LocalData implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalData.class);

  private final boolean waitsForRoom;
  private final FolderDatabase database;
  private final DiskSpace space;
  private final StoredDeletions deletions;
  private final StoredIndexes indexes = new StoredIndexes();
  private final StoredSegments storedSegments;
  private final Segments segments;
  private final StoredHashes storedHashes = new StoredHashes();
  private final SpanHashes hashes;
  private final StoredDeadRuns deadRuns;
  private final DeadRows deadRows;
  private final Purger purger;
  private final GroupCommitter committer;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Only this package can extend the class, which a simulation does to time its commits. */
  LocalData(DataFolder folder, FolderKind kind, LongSupplier freeBytes) {
    this(new FolderDatabase(folder), kind, freeBytes);
  }

  private LocalData(FolderDatabase database, FolderKind kind, LongSupplier freeBytes) {
    this.waitsForRoom = kind == FolderKind.EMBEDDED;
    this.database = database;
    SegmentPolicy policy;
    try {
      policy = SegmentPolicy.fromSystemProperty();
      deletions = new StoredDeletions(database.use(db -> tableIds(db, db.deletions())));
      storedSegments = database.use(StoredSegments::new);
      deadRuns = database.use(StoredDeadRuns::new);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
    space = new DiskSpace(database.path(), kind, freeBytes, database::size, database.health());
    deadRows =
        new DeadRows(
            deadRuns.runs(),
            (scan, maxRows) ->
                BatchReader.read(database, deletions, scan, null, maxRows, /* caches= */ true));
    purger = new Purger(deletions, indexes, storedSegments, storedHashes, deadRuns);
    committer =
        new GroupCommitter(
            database, space, deletions, indexes, storedSegments, storedHashes, deadRuns);
    hashes = new SpanHashes(database, committer, storedHashes, closed::get);
    segments =
        new Segments(
            storedSegments.directory(),
            new FolderSegmentStorage(database, committer, space, deletions),
            policy);
  }

  /**
   * Opens a folder, or starts one that is missing or empty. It refuses one that is in use, of the
   * other kind, of a newer format, or full of something else. One that may lack an acknowledged
   * write is refused with {@link SqlState#CORRUPT_DATA}, and left as it is. Once it is open, the
   * owner may keep files of its own there, under any name but {@code rocksdb} and {@code
   * ringsql.*}.
   */
  public static LocalData open(Path folder, FolderKind kind) {
    return open(folder, kind, () -> DiskSpace.freeIn(folder));
  }

  /** Opens a folder on a disk whose free space is told by {@code freeBytes}. */
  public static LocalData open(Path folder, FolderKind kind, LongSupplier freeBytes) {
    return new LocalData(DataFolder.claim(folder, kind), kind, freeBytes);
  }

  /** Starts an embedded store's data in memory. Nothing is synced, and closing discards it all. */
  public static LocalData inMemory() {
    return new LocalData(FolderDatabase.inMemory(), FolderKind.EMBEDDED, () -> Long.MAX_VALUE);
  }

  /** Returns the blob last stored under a name. */
  public Optional<byte[]> metadata(String name) {
    return database.use(
        db -> Optional.ofNullable(db.rocks().get(db.metadata(), name.getBytes(UTF_8))));
  }

  /**
   * Replaces a small blob atomically, and returns once it is synced. If this fails, no later write
   * is taken until the old blob is back, which is what the caller goes on with.
   */
  public void putMetadata(String name, byte[] blob) {
    byte[] key = name.getBytes(UTF_8);
    Optional<byte[]> old = metadata(name);
    database.write(
        db -> db.rocks().put(db.metadata(), db.synced(), key, blob),
        db -> {
          if (old.isPresent()) {
            db.rocks().put(db.metadata(), db.synced(), key, old.get());
          } else {
            db.rocks().delete(db.metadata(), db.synced(), key);
          }
        });
  }

  /**
   * Merges an update into the stored rows atomically, and completes once it is synced and readable.
   * Updates in flight together share a sync. The future completes on the thread that does all
   * writes, so what is chained to it must not block.
   *
   * <p>If too many updates are queued, a node's fails at once with {@link SqlState#OVERLOADED}, and
   * an embedded store's caller waits. On a full disk it fails with {@link SqlState#DISK_FULL}. One
   * that would grow a row past {@link Limit#ROW_BYTES} fails alone, with {@link
   * SqlState#LIMIT_EXCEEDED} and no effect.
   */
  public CompletableFuture<Void> apply(Update update) {
    return committer.submit(update, /* limited= */ true, waitsForRoom);
  }

  /** Does as {@link #apply} with rows that another replica holds, which no size may keep out. */
  public CompletableFuture<Void> applyCopy(Update update) {
    return committer.submit(update, /* limited= */ false, waitsForRoom);
  }

  /**
   * Returns why the store is unwell, if it is, without blocking. {@link SqlState#DISK_FULL} and
   * {@link SqlState#IO_ERROR} clear by themselves once it can write again. {@link
   * SqlState#CORRUPT_DATA} stays.
   */
  public Optional<RingSqlException> fault() {
    return database.health().fault();
  }

  /**
   * Returns a number that rises with every write, without blocking. It is at least that of every
   * acknowledged write, and no crash or reopening lowers it.
   */
  public long sequence() {
    return database.sequence();
  }

  /**
   * Removes what {@link ReplicaBatch#garbage} found, in order with updates, and completes once that
   * is synced. No read changes by it. A row is cleaned only if it is still stored as given, and its
   * table is in the schema last conformed to. A deletion goes wherever it is still stored with its
   * timestamp, atomically with all that it hides.
   */
  public CompletableFuture<Void> purge(Update garbage, Instant before) {
    PurgeCutoff cutoff = new PurgeCutoff(before);
    return committer.execute(db -> purger.purge(db, garbage, cutoff));
  }

  /** Starts to free the space of what was purged. Call it after a run of purges. */
  public CompletableFuture<Void> reclaim() {
    segments.dropLongChanged();
    return committer.execute(purger::flush);
  }

  /**
   * Removes a table's rows, deletions and index entries outside some ranges, after every update
   * submitted so far. It returns once that is synced and their space is free, which takes a
   * compaction of the table. With nothing to remove it costs two seeks for each range.
   *
   * @param owned in order and apart
   */
  public void retain(long tableId, List<TokenRange> owned) {
    Eviction eviction =
        new Eviction(tableId, owned, indexes, storedSegments, storedHashes, deadRuns);
    try {
      while (!eviction.isDone()) {
        committer.execute(eviction::step).join();
      }
    } catch (CompletionException e) {
      throw RingSqlException.from(e);
    }
    if (eviction.removedAny()) {
      database.compact(Keys.table(tableId));
    }
  }

  public SpanHashes hashes() {
    return hashes;
  }

  /** Returns the bytes that the data takes on disk, its log included. */
  public long size() {
    return database.size();
  }

  /**
   * Estimates what a table has in some ranges, which are in order and apart. It reads at most about
   * 8 MiB.
   */
  public TableSize estimateSize(Table table, List<TokenRange> ranges, Instant now) {
    return database.use(
        db ->
            new SizeEstimator(
                    db,
                    deletions,
                    table,
                    ranges,
                    storedHashes.synced(db, table.id()).summary(ranges))
                .estimate(now));
  }

  /**
   * Reads the next part of a scan, as of one moment.
   *
   * @param position where to start: a batch's end, a collector's position, or null for the start
   * @param maxRows the most rows, live or not, to read; at least 1. A batch also ends at about 1
   *     MiB
   */
  public ReplicaBatch read(Scan scan, @Nullable Bytes position, int maxRows) {
    if (maxRows < 1) {
      throw SqlState.INVALID_ARGUMENT.error("A batch must have room for a row");
    }
    segments.noteUse();
    return BatchReader.read(database, deletions, scan, position, maxRows, /* caches= */ true);
  }

  /** Starts to read for a collector, from segments where they can answer, and else from rows. */
  public LocalRead localRead(RowCollector collector) {
    return segments.read(collector);
  }

  public DeadRows deadRows() {
    return deadRows;
  }

  public Segments segments() {
    return segments;
  }

  /** Reads a whole scan without blocking, if it is of one small row that needs no disk. */
  public @Nullable ReplicaBatch readFromMemory(Scan scan) {
    segments.noteUse();
    return database.use(db -> BatchReader.readFromMemory(db, deletions, scan)).orElse(null);
  }

  /**
   * Removes the data of dropped and truncated tables, and starts to fill new indexes and to remove
   * dropped ones. What is newer than {@code schema} is kept, so a stale schema does no harm. Call
   * it after each schema change, and between opening and the first write, which the indexes would
   * miss.
   */
  public void conformTo(Schema schema) {
    purger.follow(schema);
    committer.follow(schema);
    segments.follow(schema);
    Set<Long> current = schema.storedTables().map(Table::id).collect(Collectors.toSet());
    LongPredicate dropped = id -> id <= schema.version() && !current.contains(id);
    storedHashes.forget(dropped);
    Set<Long> stale = database.use(LocalData::tableIds);
    stale.removeIf(id -> !dropped.test(id));
    try {
      stale.forEach(id -> drop(Keys.table(id)));
    } catch (RingSqlException e) {
      if (e.state() != SqlState.DISK_FULL) {
        throw e;
      }
      LOG.warn("The rows of a dropped table stay until the next schema change or start", e);
    }
  }

  /** Completes once every index is filled. Until its index is, a read scans for its rows. */
  public CompletableFuture<Void> indexesFilled() {
    return indexes.settled();
  }

  /** Finishes the writes and reads in progress, and frees the folder. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      committer.close();
      storedSegments.save(database);
      deadRuns.save(database);
      segments.freeSpaceBeforeClosing();
      database.close();
      segments.close();
    }
  }

  private void drop(Span table) {
    // Blob files are freed only by a compaction that sees the keys of their rows go.
    boolean mostlyBlobs = database.use(db -> db.blobBytes() > tableFileBytes(db, table));
    database.write(
        db -> {
          try (WriteBatch batch = new WriteBatch()) {
            batch.deleteRange(db.rows(), table.start(), table.end());
            batch.deleteRange(db.deletions(), table.start(), table.end());
            batch.deleteRange(db.indexes(), table.start(), table.end());
            StoredHashes.drop(db, table, batch);
            deadRuns.drop(db, table, batch);
            db.rocks().write(db.synced(), batch);
          }
          storedHashes.forget(id -> id == Keys.tableId(table.start()));
          // This frees most of a large table's space at once. Compaction gets to the rest.
          for (ColumnFamilyHandle family :
              mostlyBlobs ? List.of(db.indexes()) : List.of(db.rows(), db.indexes())) {
            db.rocks().deleteFilesInRanges(family, List.of(table.start(), table.end()), false);
          }
        });
    // While writes are refused, nothing else would start that compaction.
    if ((mostlyBlobs || space.isNearlyShort()) && space.free() > database.unflushedBytes()) {
      database.compact(table);
    }
  }

  private static long tableFileBytes(FolderDatabase.Handles db, Span span) {
    try (Slice start = new Slice(span.start());
        Slice end = new Slice(span.end())) {
      return db.rocks()
          .getApproximateSizes(
              db.rows(), List.of(new Range(start, end)), SizeApproximationFlag.INCLUDE_FILES)[0];
    }
  }

  /** Returns the ids of the tables of which anything is stored. */
  static Set<Long> tableIds(FolderDatabase.Handles db) throws RocksDBException {
    Set<Long> ids = tableIds(db, db.rows());
    ids.addAll(tableIds(db, db.deletions()));
    if (db.hashes() != null) {
      ids.addAll(tableIds(db, db.hashes()));
    }
    return ids;
  }

  private static Set<Long> tableIds(FolderDatabase.Handles db, ColumnFamilyHandle family)
      throws RocksDBException {
    Set<Long> ids = new HashSet<>();
    try (RocksIterator iterator = db.rocks().newIterator(family)) {
      iterator.seekToFirst();
      while (iterator.isValid()) {
        long id = Keys.tableId(iterator.key());
        ids.add(id);
        iterator.seek(Keys.table(id).end());
      }
      iterator.status();
    }
    return ids;
  }
}
