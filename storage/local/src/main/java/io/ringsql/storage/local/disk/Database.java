package io.ringsql.storage.local.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.format.Span;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.StampedLock;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.ReadTier;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.rocksdb.TablePropertiesCollectorFactory;
import org.rocksdb.WriteOptions;

/**
 * An open RocksDB. Touching it once closed would crash the JVM, so all use goes through {@link
 * #use}, which closing waits for, and no iterator or snapshot outlives that call.
 *
 * <p>Opening writes files. If the disk has no room for them it is opened for reading only, and each
 * {@link #write} first tries again. If the disk fills later, RocksDB itself resumes once it can.
 */
final class Database implements AutoCloseable {
  /** It is outside the heap, whose limit is the best sign of how much memory is ours to use. */
  private static final long CACHE_BYTES =
      Math.max(256L << 20, Runtime.getRuntime().maxMemory() / 8);

  private static final int BLOCK_BYTES = 8 << 10;
  private static final int BLOOM_BITS_PER_KEY = 10;
  private static final int DENSE_WINDOW_KEYS = 10_000;
  private static final double DENSE_FILE_SHARE = 0.5;

  private final Path path;
  private final StampedLock lock = new StampedLock();

  /** In the order in which to close them. */
  private final Deque<AbstractNativeReference> resources = new ArrayDeque<>();

  // Changed under both this and the write lock.
  private Handles handles;
  private volatile boolean readOnly;
  private boolean closed;

  /** The database and its column families. */
  record Handles(
      RocksDB rocks,
      ColumnFamilyHandle metadata,
      ColumnFamilyHandle rows,
      ColumnFamilyHandle deletions,
      ColumnFamilyHandle indexes,
      WriteOptions synced,
      ReadOptions memoryOnly) {
    List<ColumnFamilyHandle> families() {
      return List.of(metadata, rows, deletions, indexes);
    }
  }

  interface Action<T> {
    T run(Handles handles) throws RocksDBException;
  }

  interface Task {
    void run(Handles handles) throws RocksDBException;
  }

  private interface Opener {
    RocksDB open(
        DBOptions options,
        String path,
        List<ColumnFamilyDescriptor> descriptors,
        List<ColumnFamilyHandle> families)
        throws RocksDBException;
  }

  Database(Path path) {
    this.path = path;
    NativeLibrary.load();
    try {
      handles = openAsFarAsPossible();
    } catch (RocksDBException e) {
      throw (isOutOfSpace(e) ? SqlState.DISK_FULL : SqlState.CANNOT_CONNECT)
          .error(e, "Cannot open %s: %s", path, e.getMessage());
    }
  }

  /** Runs a task that writes. The caller must not be in {@link #use}. */
  void write(Task task) {
    if (readOnly) {
      reopen();
    }
    run(task);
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
        throw SqlState.CONNECTION_CLOSED.error("The store in %s is closed", path.getParent());
      }
      return action.run(handles);
    } catch (RocksDBException e) {
      throw failure(e);
    } finally {
      lock.unlockRead(stamp);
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
    File[] files = path.toFile().listFiles();
    return files == null ? 0 : Arrays.stream(files).mapToLong(File::length).sum();
  }

  /** Returns the most that flushing would write. */
  long unflushedBytes() {
    return use(open -> open.rocks.getAggregatedLongProperty("rocksdb.cur-size-all-mem-tables"));
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      // Or this would wait for a compaction to end.
      handles.rocks.cancelAllBackgroundWork(false);
    }
    long stamp = lock.writeLock();
    try {
      closed = true;
      release();
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  private synchronized void reopen() {
    long stamp = lock.writeLock();
    try {
      if (readOnly && !closed) {
        closed = true;
        release();
        handles = openAsFarAsPossible();
        closed = false;
      }
    } catch (RocksDBException e) {
      throw failure(e);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  private RingSqlException failure(RocksDBException e) {
    Status status = e.getStatus();
    Status.Code code = status == null ? null : status.getCode();
    if (isOutOfSpace(e) || (readOnly && code == Status.Code.NotSupported)) {
      return SqlState.DISK_FULL.error(e, "The disk of %s is full", path.getParent());
    }
    return (code == Status.Code.Corruption ? SqlState.CORRUPT_DATA : SqlState.IO_ERROR)
        .error(e, "Storage failed in %s: %s", path, e.getMessage());
  }

  /** Some failures reach us with only the text of their cause. */
  private static boolean isOutOfSpace(RocksDBException e) {
    Status status = e.getStatus();
    return (status != null && status.getSubCode() == Status.SubCode.NoSpace)
        || String.valueOf(e.getMessage()).contains("No space left on device");
  }

  private void release() {
    resources.forEach(AbstractNativeReference::close);
    resources.clear();
  }

  private Handles openAsFarAsPossible() throws RocksDBException {
    try {
      Handles writable = open(RocksDB::open);
      readOnly = false;
      return writable;
    } catch (RocksDBException full) {
      release();
      if (!isOutOfSpace(full)) {
        throw full;
      }
      try {
        readOnly = true;
        return open(RocksDB::openReadOnly);
      } catch (RocksDBException e) {
        release();
        full.addSuppressed(e);
        throw full;
      }
    }
  }

  private Handles open(Opener opener) throws RocksDBException {
    DBOptions options =
        own(new DBOptions())
            .setCreateIfMissing(true)
            .setCreateMissingColumnFamilies(true)
            // A rarely written family would otherwise keep gigabytes of log from being dropped.
            .setMaxTotalWalSize(256L << 20)
            // Each log would take 70 MiB ahead of need, and be counted against the reserve twice.
            .setAllowFAllocate(false)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setKeepLogFileNum(2);
    BlockBasedTableConfig blocks =
        new BlockBasedTableConfig()
            .setBlockCache(own(new LRUCache(CACHE_BYTES)))
            .setBlockSize(BLOCK_BYTES)
            .setFilterPolicy(own(new BloomFilter(BLOOM_BITS_PER_KEY)));
    // Each write first looks for its row, which is mostly absent, so memtables have a filter too.
    ColumnFamilyOptions large =
        family(blocks).setMemtablePrefixBloomSizeRatio(0.02).setMemtableWholeKeyFiltering(true);
    ColumnFamilyOptions small =
        family(blocks).setWriteBufferSize(8L << 20).setTargetFileSizeBase(2L << 20);
    List<ColumnFamilyDescriptor> descriptors =
        List.of(
            new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, small),
            new ColumnFamilyDescriptor("rows".getBytes(UTF_8), large),
            new ColumnFamilyDescriptor("deletions".getBytes(UTF_8), small),
            new ColumnFamilyDescriptor("indexes".getBytes(UTF_8), family(blocks)));
    List<ColumnFamilyHandle> families = new ArrayList<>();
    RocksDB rocks = own(opener.open(options, path.toString(), descriptors, families));
    families.forEach(resources::push);
    WriteOptions synced = own(new WriteOptions()).setSync(true);
    return new Handles(
        rocks,
        families.get(0),
        families.get(1),
        families.get(2),
        families.get(3),
        synced,
        own(new ReadOptions()).setReadTier(ReadTier.BLOCK_CACHE_TIER));
  }

  private ColumnFamilyOptions family(BlockBasedTableConfig blocks) {
    // Only Options takes a collector. This one has files that are dense with removed keys
    // compacted.
    Options collecting = own(new Options());
    collecting.setTablePropertiesCollectorFactory(
        List.of(
            own(
                TablePropertiesCollectorFactory.NewCompactOnDeletionCollectorFactory(
                    DENSE_WINDOW_KEYS, DENSE_WINDOW_KEYS / 2, DENSE_FILE_SHARE))));
    return own(new ColumnFamilyOptions(collecting))
        .setTableFormatConfig(blocks)
        .setCompressionType(CompressionType.LZ4_COMPRESSION);
  }

  private <T extends AbstractNativeReference> T own(T resource) {
    resources.push(resource);
    return resource;
  }
}
