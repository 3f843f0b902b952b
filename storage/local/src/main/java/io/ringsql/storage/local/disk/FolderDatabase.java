package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.Health.Problem;
import io.ringsql.storage.local.disk.RocksInstance.Mode;
import io.ringsql.storage.local.files.RocksFiles;
import io.ringsql.storage.local.files.SyncRecord;
import io.ringsql.storage.local.format.Span;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A data folder's RocksDB. Touching it once closed would crash the JVM, so all use goes through
 * {@link #use}, which closing waits for, and no iterator or snapshot outlives that call.
 *
 * <p>Every write is synced, so a crash can tear only the last one in the log. After a failed write,
 * flush or compaction RocksDB takes no more. Unless it resumes by itself it is reopened, for
 * reading only if it still cannot write.
 *
 * <p>A database in memory has no folder, and so nothing to sync, check or reopen.
 */
final class FolderDatabase implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FolderDatabase.class);

  /** Reopening holds up reads, so the next attempt waits this many times as long as one took. */
  private static final int REST_PER_REOPENING = 9;

  private final @Nullable DataFolder folder;
  private final Path path;
  private final Health health;
  private final DiskFailures failures;
  private final SyncRecorder recorder;
  private final StampedLock lock = new StampedLock();

  /** What must be written before anything else is. */
  private final Queue<Task> undoings = new ConcurrentLinkedQueue<>();

  // Changed under both this and the write lock. There is no instance after a failed reopening.
  private @Nullable RocksInstance instance;
  private boolean writable;
  private boolean closed;

  // Guarded by this.
  private long backgroundErrors;
  private long nextReopening = System.nanoTime();

  /** The database and its column families. An older folder that is only read lacks some. */
  record Handles(
      RocksDB rocks,
      ColumnFamilyHandle metadata,
      ColumnFamilyHandle rows,
      ColumnFamilyHandle deletions,
      ColumnFamilyHandle indexes,
      @Nullable ColumnFamilyHandle segments,
      @Nullable ColumnFamilyHandle hashes,
      @Nullable ColumnFamilyHandle deadRuns,
      WriteOptions synced,
      ReadOptions memoryOnly) {
    List<ColumnFamilyHandle> families() {
      return Stream.of(metadata, rows, deletions, indexes, segments, hashes, deadRuns)
          .filter(Objects::nonNull)
          .toList();
    }

    long blobBytes() throws RocksDBException {
      return rocks.getLongProperty(rows, "rocksdb.live-blob-file-size");
    }
  }

  interface Action<T> {
    T run(Handles handles) throws RocksDBException;
  }

  interface Task {
    void run(Handles handles) throws RocksDBException;
  }

  /** Takes over a folder, and frees it on closing or on failing to open. */
  FolderDatabase(DataFolder folder) {
    this(folder, folder.path(), folder.kind());
  }

  private FolderDatabase(@Nullable DataFolder folder, Path path, FolderKind kind) {
    this.folder = folder;
    this.path = path;
    health = new Health(path);
    failures = new DiskFailures(path, kind, health);
    recorder = new SyncRecorder(path);
    try {
      if (folder == null) {
        instance = new RocksInstance(path, Mode.MEMORY);
        writable = true;
      } else {
        open(folder);
        folder.makePrivate();
      }
    } catch (IOException | RocksDBException e) {
      close();
      throw failures.ofOpening(e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Starts an empty database that touches no file. Its path only names it in messages. */
  static FolderDatabase inMemory() {
    return new FolderDatabase(null, Path.of("memory"), FolderKind.EMBEDDED);
  }

  Path path() {
    return path;
  }

  Health health() {
    return health;
  }

  long sequence() {
    return recorder.sequence();
  }

  /** Runs a task that writes. The caller must not be in {@link #use}. */
  void write(Task task) {
    write(task, null);
  }

  /**
   * Does the same. A write that fails may still be in the log, and come back on reopening, so if it
   * fails {@code undo} is run before any other write.
   */
  void write(Task task, @Nullable Task undo) {
    if (health.get(Problem.FAILED_WRITE) != null || !undoings.isEmpty()) {
      recover();
    }
    try {
      record(task);
    } catch (RingSqlException e) {
      if (undo != null) {
        undoings.add(undo);
      }
      // The task may have failed on a read, so find out whether writes still work.
      probe();
      throw e;
    }
  }

  void run(Task task) {
    use(
        open -> {
          task.run(open);
          return true;
        });
  }

  <T> T use(Action<T> action) {
    long stamp = lock.readLock();
    try {
      if (closed) {
        throw SqlState.CONNECTION_CLOSED.error("The store in %s is closed", path);
      } else if (instance == null) {
        throw DiskFailures.again(health.fault().orElseThrow());
      }
      return action.run(instance.handles());
    } catch (RocksDBException e) {
      throw noted(failures.of(e));
    } finally {
      lock.unlockRead(stamp);
    }
  }

  /** Looks for failures of background work, tries to recover, and syncs the record. */
  synchronized void tend(boolean diskHasRoom) {
    try {
      if (health.get(Problem.FAILED_WRITE) == null) {
        long errors = use(open -> open.rocks.getLongProperty("rocksdb.background-errors"));
        if (errors != backgroundErrors) {
          backgroundErrors = errors;
          probe();
        }
        recorder.sync();
      } else if (diskHasRoom) {
        recover();
      }
    } catch (IOException e) {
      health.set(Problem.FAILED_WRITE, failures.of(e));
    } catch (RingSqlException e) {
      LOG.debug("The store still cannot write", e);
    }
  }

  /** Rewrites the files that hold a span of every family, which frees what was removed there. */
  void compact(Span span) {
    run(
        open -> {
          try (FlushOptions flush = new FlushOptions();
              CompactRangeOptions options = new CompactRangeOptions()) {
            // The log may hold the removed rows too, and goes only once every family is flushed.
            open.rocks.flush(flush, open.families());
            options.setExclusiveManualCompaction(false);
            for (ColumnFamilyHandle family : open.families()) {
              open.rocks.compactRange(family, span.start(), span.end(), options);
            }
          }
        });
  }

  /** Returns the length of all files. The log has whatever is only in memtables. */
  long size() {
    File[] files = folder == null ? null : path.resolve(RocksFiles.FOLDER).toFile().listFiles();
    return files == null ? 0 : Arrays.stream(files).mapToLong(File::length).sum();
  }

  /** Returns the most that flushing would write. */
  long unflushedBytes() {
    return use(open -> open.rocks.getAggregatedLongProperty("rocksdb.cur-size-all-mem-tables"));
  }

  @Override
  public synchronized void close() {
    if (writable && folder != null) {
      try (FlushOptions flush = new FlushOptions()) {
        run(open -> open.rocks.flush(flush.setAllowWriteStall(true), open.families()));
      } catch (RingSqlException e) {
        LOG.warn("Could not flush on closing, so the last writes stay in the log", e);
      }
    }
    long stamp = stop();
    try (folder) {
      closed = true;
      recorder.close();
    } catch (IOException e) {
      LOG.warn("Could not sync {}", SyncRecord.NAME, e);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  private void record(Task task) {
    long sequence =
        use(
            open -> {
              task.run(open);
              return open.rocks.getLatestSequenceNumber();
            });
    try {
      recorder.advance(sequence);
    } catch (IOException e) {
      throw failures.of(e);
    }
  }

  /** Finds out whether RocksDB takes writes, with an empty one. */
  private synchronized boolean probe() {
    if (!writable) {
      return false;
    }
    try (WriteBatch nothing = new WriteBatch()) {
      record(open -> open.rocks.write(open.synced, nothing));
      health.clear(Problem.FAILED_WRITE);
      return true;
    } catch (RingSqlException e) {
      health.set(Problem.FAILED_WRITE, e);
      return false;
    }
  }

  /** Returns once writes can go on, or else throws. */
  private synchronized void recover() {
    // A damaged folder stays open: most of it can be read, but it would not open again.
    boolean mayReopen = !closed && health.get(Problem.BAD_BLOCK) == null;
    if (!probe() && mayReopen && folder != null && System.nanoTime() - nextReopening >= 0) {
      reopen(folder);
    }
    RingSqlException failure = health.get(Problem.FAILED_WRITE);
    if (failure != null) {
      throw DiskFailures.again(failure);
    }
    while (!undoings.isEmpty()) {
      record(undoings.element());
      undoings.remove();
    }
  }

  private void reopen(DataFolder files) {
    long start = System.nanoTime();
    long stamp = stop();
    try {
      open(files);
    } catch (IOException | RocksDBException e) {
      health.set(Problem.FAILED_WRITE, noted(failures.ofOpening(e)));
    } finally {
      lock.unlockWrite(stamp);
      long end = System.nanoTime();
      nextReopening = end + (end - start) * REST_PER_REOPENING;
    }
  }

  /** Closes RocksDB, and returns the stamp of the write lock, which the caller then holds. */
  private long stop() {
    if (instance != null) {
      // Otherwise the write lock would have to wait for a running compaction.
      instance.rocks().cancelAllBackgroundWork(false);
    }
    long stamp = lock.writeLock();
    release();
    return stamp;
  }

  private void release() {
    if (instance != null) {
      instance.close();
    }
    instance = null;
    writable = false;
  }

  private synchronized void open(DataFolder files) throws IOException, RocksDBException {
    Optional<FormatFile> formatFile = files.formatFile();
    boolean recorded = formatFile.isPresent() && formatFile.get().recorded();
    boolean exists = formatFile.isPresent() || Files.exists(path.resolve(SyncRecord.NAME));
    if (exists) {
      FolderCheck.run(path, recorded);
    } else {
      files.begin();
    }
    try {
      instance = new RocksInstance(path, exists ? Mode.WRITE : Mode.CREATE);
      recorder.start(instance.rocks().getLatestSequenceNumber());
      if (formatFile.isEmpty() || !formatFile.get().isCurrent()) {
        FormatFile.write(path, files.kind());
      }
      writable = true;
      backgroundErrors = 0;
      health.clear(Problem.FAILED_WRITE);
    } catch (IOException | RocksDBException e) {
      release();
      // A store that was running keeps its reads going, whatever stops its writes.
      if (!exists || !(DiskFailures.isOutOfSpace(e) || health.get(Problem.FAILED_WRITE) != null)) {
        throw e;
      }
      health.set(Problem.FAILED_WRITE, failures.of(e));
      instance = new RocksInstance(path, Mode.READ);
      recorder.startReading(instance.rocks().getLatestSequenceNumber());
    }
  }

  private RingSqlException noted(RingSqlException failure) {
    if (failure.state() == SqlState.CORRUPT_DATA && health.get(Problem.BAD_BLOCK) == null) {
      try {
        recorder.markDamaged();
      } catch (IOException e) {
        failure.addSuppressed(e);
      }
      health.set(Problem.BAD_BLOCK, failure);
    }
    return failure;
  }
}
