package io.ringsql.storage.local.disk;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.segment.SegmentDirectory;
import io.ringsql.storage.local.segment.SegmentWrite;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The column family of segments. A key is a segment's id and the slot of one of its values. */
final class StoredSegments {
  private static final Logger LOG = LoggerFactory.getLogger(StoredSegments.class);

  private final SegmentDirectory directory = new SegmentDirectory();

  /** Reads the headers, with one seek each. */
  StoredSegments(FolderDatabase.Handles handles) throws RocksDBException {
    ColumnFamilyHandle family = handles.segments();
    if (family == null) {
      return;
    }
    try (ReadOptions options = new ReadOptions();
        RocksIterator values = handles.rocks().newIterator(family, options.setFillCache(false))) {
      values.seekToFirst();
      while (values.isValid()) {
        long id = new Decoder(values.key()).readLong();
        boolean isHeader = Arrays.equals(values.key(), key(id, SegmentWrite.HEADER));
        directory.restore(id, isHeader ? values.value() : null);
        values.seek(key(id + 1, SegmentWrite.HEADER));
      }
      values.status();
    }
    directory.restoreGarbage(
        handles.rocks().getLongProperty(family, "rocksdb.live-sst-files-size"));
  }

  SegmentDirectory directory() {
    return directory;
  }

  /** Stores the keys that changed in each segment, so that it outlasts a restart. */
  void save(FolderDatabase database) {
    SegmentWrite write = directory.saving();
    try {
      if (!write.isEmpty() && database.health().get(Health.Problem.FAILED_WRITE) == null) {
        database.write(handles -> write(handles, write));
      }
    } catch (RingSqlException e) {
      LOG.debug("The segments that have changed will be built again", e);
    }
  }

  /**
   * Tells segments of the rows and spans that a batch is about to change, and adds to it.
   *
   * @return what to run once the batch is written
   */
  Runnable changing(
      FolderDatabase.Handles handles,
      WriteBatch batch,
      Collection<byte[]> rows,
      Collection<Span> spans)
      throws RocksDBException {

    SegmentWrite write = directory.changing(rows, spans);
    add(handles, write, batch);
    return write.onWritten();
  }

  static void write(FolderDatabase.Handles handles, SegmentWrite write) throws RocksDBException {
    try (WriteBatch batch = new WriteBatch()) {
      add(handles, write, batch);
      if (batch.count() > 0) {
        handles.rocks().write(handles.synced(), batch);
      }
    }
    write.onWritten().run();
  }

  /** Leaves the block cache to the rows, since segments have a cache of their own. */
  static byte @Nullable [] read(FolderDatabase.Handles handles, long id, int slot)
      throws RocksDBException {
    try (ReadOptions options = new ReadOptions()) {
      return handles
          .rocks()
          .get(requireNonNull(handles.segments()), options.setFillCache(false), key(id, slot));
    }
  }

  static void compact(FolderDatabase.Handles handles) throws RocksDBException {
    try (FlushOptions flush = new FlushOptions();
        CompactRangeOptions options = new CompactRangeOptions()) {
      // The log holds segments too, and goes only once every family is flushed.
      handles.rocks().flush(flush, handles.families());
      options.setExclusiveManualCompaction(false);
      handles.rocks().compactRange(requireNonNull(handles.segments()), null, null, options);
    }
  }

  private static void add(FolderDatabase.Handles handles, SegmentWrite write, WriteBatch batch)
      throws RocksDBException {
    ColumnFamilyHandle family = handles.segments();
    if (family == null) {
      return;
    }
    for (long id : write.removed()) {
      batch.deleteRange(family, key(id, SegmentWrite.HEADER), key(id + 1, SegmentWrite.HEADER));
    }
    for (long id : write.changed()) {
      batch.delete(family, key(id, SegmentWrite.HEADER));
    }
    for (SegmentWrite.Value value : write.values()) {
      batch.put(family, key(value.id(), value.slot()), value.bytes());
    }
  }

  private static byte[] key(long id, int slot) {
    return new Encoder(Long.BYTES + Integer.BYTES).writeLong(id).writeInt(slot).toArray();
  }
}
