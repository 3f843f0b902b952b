package io.ringsql.benchmarks.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.measure.Candidate;
import io.ringsql.benchmarks.measure.SystemUnderTest;
import io.ringsql.benchmarks.measure.Worker;
import java.nio.file.Path;
import java.util.List;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** The keys in RocksDB with nothing on top, and with the embedded store's cache and filters. */
public final class BareRocks implements AutoCloseable {
  static {
    RocksDB.loadLibrary();
  }

  private final LRUCache cache =
      new LRUCache(Math.max(256L << 20, Runtime.getRuntime().maxMemory() / 8));
  private final BloomFilter filter = new BloomFilter(10);
  private final Options options = new Options();
  private final RocksDB rocks;
  private final KeySpace keys;

  public BareRocks(Path folder, KeySpace keys) throws RocksDBException {
    this.keys = keys;
    options
        .setCreateIfMissing(true)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setMemtablePrefixBloomSizeRatio(0.02)
        .setMemtableWholeKeyFiltering(true)
        .setTableFormatConfig(
            new BlockBasedTableConfig()
                .setBlockCache(cache)
                .setBlockSize(8 << 10)
                .setFilterPolicy(filter));
    rocks = RocksDB.open(options, folder.toString());
    for (int key = 0; key < keys.count(); key++) {
      rocks.put(Ints.toByteArray(key), KeySpace.value(key).getBytes(UTF_8));
    }
  }

  public Candidate reads() {
    Worker get =
        () -> {
          int key = keys.any();
          byte[] value = rocks.get(Ints.toByteArray(key));
          KeySpace.check(key, value == null ? null : new String(value, UTF_8));
        };
    return SystemUnderTest.watched("bare RocksDB", List.of())
        .candidate("reads", (thread, threads) -> get);
  }

  @Override
  public void close() {
    rocks.close();
    options.close();
    filter.close();
    cache.close();
  }
}
