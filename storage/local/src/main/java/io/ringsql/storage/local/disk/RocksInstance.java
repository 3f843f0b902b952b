package io.ringsql.storage.local.disk;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.local.files.BlobFile;
import io.ringsql.storage.local.files.RocksFiles;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.Env;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.ReadTier;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksMemEnv;
import org.rocksdb.TablePropertiesCollectorFactory;
import org.rocksdb.WriteOptions;

/** One opening of a data folder's RocksDB, with its options and other native objects. */
public final class RocksInstance implements AutoCloseable {
  /** It is outside the heap, whose limit is the best sign of how much memory is ours to use. */
  private static final long CACHE_BYTES =
      Math.max(256L << 20, Runtime.getRuntime().maxMemory() / 8);

  private static final int BLOCK_BYTES = 8 << 10;
  private static final int BLOOM_BITS_PER_KEY = 10;
  private static final int DENSE_WINDOW_KEYS = 10_000;
  private static final double DENSE_FILE_SHARE = 0.5;

  private static final double BLOB_GARBAGE_SHARE = 0.5;

  /** Each instance in memory has a file system of its own, whose paths must start with a slash. */
  private static final String MEMORY_PATH = "/ringsql-memory";

  /** How to open. The last three change no file. */
  public enum Mode {
    /** Creates a database whose files are in memory, and end with this instance. It has no log. */
    MEMORY,
    CREATE,
    WRITE,
    READ,
    /** Leaves the logs out. */
    READ_TABLES,
    /** Does the same, and opens also if some table files do not. */
    READ_DAMAGED_TABLES;

    boolean creates() {
      return this == MEMORY || this == CREATE;
    }
  }

  /** In the order in which to close them. */
  private final Deque<AbstractNativeReference> resources = new ArrayDeque<>();

  private final Map<Family, ColumnFamilyHandle> families = new EnumMap<>(Family.class);
  private final FolderDatabase.Handles handles;

  public RocksInstance(Path folder, Mode mode) throws RocksDBException {
    NativeLibrary.load();
    try {
      String path =
          mode == Mode.MEMORY ? MEMORY_PATH : folder.resolve(RocksFiles.FOLDER).toString();
      boolean writes = mode.creates() || mode == Mode.WRITE;
      List<Family> wanted = writes ? List.of(Family.values()) : familiesIn(path);
      List<ColumnFamilyHandle> opened = new ArrayList<>();
      RocksDB rocks =
          own(
              writes
                  ? RocksDB.open(options(folder, mode), path, descriptors(wanted), opened)
                  : RocksDB.openReadOnly(options(folder, mode), path, descriptors(wanted), opened));
      for (int i = 0; i < opened.size(); i++) {
        families.put(wanted.get(i), own(opened.get(i)));
      }
      handles =
          new FolderDatabase.Handles(
              rocks,
              handle(Family.METADATA),
              handle(Family.ROWS),
              handle(Family.DELETIONS),
              handle(Family.INDEXES),
              families.get(Family.SEGMENTS),
              families.get(Family.HASHES),
              families.get(Family.DEAD_RUNS),
              own(new WriteOptions())
                  .setSync(mode != Mode.MEMORY)
                  .setDisableWAL(mode == Mode.MEMORY),
              own(new ReadOptions()).setReadTier(ReadTier.BLOCK_CACHE_TIER));
    } catch (RocksDBException | RuntimeException e) {
      close();
      throw e;
    }
  }

  public RocksDB rocks() {
    return handles.rocks();
  }

  public ColumnFamilyHandle handle(Family family) {
    return requireNonNull(families.get(family));
  }

  /** Returns the number below which logs hold only what is in the table files. */
  public long firstNeededLog() throws RocksDBException {
    return rocks().getLongProperty("rocksdb.min-log-number-to-keep");
  }

  FolderDatabase.Handles handles() {
    return handles;
  }

  @Override
  public void close() {
    resources.forEach(AbstractNativeReference::close);
    resources.clear();
  }

  private DBOptions options(Path folder, Mode mode) {
    DBOptions options =
        own(new DBOptions())
            .setCreateIfMissing(mode.creates())
            // Only optional ones can be missing from a folder that has passed its check.
            .setCreateMissingColumnFamilies(mode.creates() || mode == Mode.WRITE)
            .setParanoidChecks(mode != Mode.READ_DAMAGED_TABLES)
            // The table files then hold all writes up to one sequence number, and the log the rest.
            .setAtomicFlush(true)
            .setMaxTotalWalSize(256L << 20)
            // Each log would take 70 MiB ahead of need, and be counted against the reserve twice.
            .setAllowFAllocate(false)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setKeepLogFileNum(2);
    if (mode == Mode.MEMORY) {
      return options
          .setEnv(own(new RocksMemEnv(Env.getDefault())))
          .setAvoidFlushDuringShutdown(true);
    }
    boolean withoutLogs = mode == Mode.READ_TABLES || mode == Mode.READ_DAMAGED_TABLES;
    // RocksDB finds no logs in the folder above its own.
    return withoutLogs ? options.setWalDir(folder.toString()) : options;
  }

  /** Returns the families that a database must have, and the others that it has. */
  private static List<Family> familiesIn(String path) throws RocksDBException {
    try (Options options = new Options()) {
      List<byte[]> names = RocksDB.listColumnFamilies(options, path);
      return Stream.of(Family.values())
          .filter(
              family ->
                  !family.isOptional()
                      || names.stream().anyMatch(name -> Arrays.equals(name, family.storedName())))
          .toList();
    }
  }

  private List<ColumnFamilyDescriptor> descriptors(List<Family> wanted) {
    BlockBasedTableConfig blocks =
        new BlockBasedTableConfig()
            .setBlockCache(own(new LRUCache(CACHE_BYTES)))
            .setBlockSize(BLOCK_BYTES)
            .setFilterPolicy(own(new BloomFilter(BLOOM_BITS_PER_KEY)));
    List<ColumnFamilyDescriptor> descriptors = new ArrayList<>();
    for (Family family : wanted) {
      descriptors.add(new ColumnFamilyDescriptor(family.storedName(), tuned(family, blocks)));
    }
    return descriptors;
  }

  private ColumnFamilyOptions tuned(Family family, BlockBasedTableConfig blocks) {
    // Only Options takes a collector. This one has files that are dense with removed keys
    // compacted.
    Options collecting = own(new Options());
    collecting.setTablePropertiesCollectorFactory(
        List.of(
            own(
                TablePropertiesCollectorFactory.NewCompactOnDeletionCollectorFactory(
                    DENSE_WINDOW_KEYS, DENSE_WINDOW_KEYS / 2, DENSE_FILE_SHARE))));
    ColumnFamilyOptions options =
        own(new ColumnFamilyOptions(collecting))
            .setTableFormatConfig(blocks)
            .setCompressionType(CompressionType.LZ4_COMPRESSION);
    return switch (family) {
      case DEAD_RUNS, METADATA, DELETIONS ->
          options.setWriteBufferSize(8L << 20).setTargetFileSizeBase(2L << 20);
      // Each write first looks for its row, which is mostly absent, so memtables have a filter too.
      case ROWS ->
          options
              .setMemtablePrefixBloomSizeRatio(0.02)
              .setMemtableWholeKeyFiltering(true)
              .setEnableBlobFiles(true)
              .setMinBlobSize(BlobFile.MIN_VALUE_BYTES)
              .setEnableBlobGarbageCollection(true)
              .setBlobGarbageCollectionForceThreshold(BLOB_GARBAGE_SHARE);
      case INDEXES, HASHES -> options;
      case SEGMENTS -> options.setWriteBufferSize(32L << 20);
    };
  }

  private <T extends AbstractNativeReference> T own(T resource) {
    resources.push(resource);
    return resource;
  }
}
