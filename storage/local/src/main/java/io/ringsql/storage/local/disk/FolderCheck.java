package io.ringsql.storage.local.disk;

import io.ringsql.storage.local.files.CommitLog;
import io.ringsql.storage.local.files.DamagedFileException;
import io.ringsql.storage.local.files.LogReader;
import io.ringsql.storage.local.files.RocksFiles;
import io.ringsql.storage.local.files.SyncRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/**
 * Checks that a folder still has every acknowledged write, without changing it. This must run
 * before RocksDB opens the folder for writing, since RocksDB skips what it cannot read and then
 * deletes those files.
 */
public final class FolderCheck {
  /** Table and blob files are read in full if together they are no larger. */
  private static final long MAX_VERIFIED_BYTES = 128 << 20;

  private FolderCheck() {}

  static void run(Path folder, boolean recorded) throws IOException, RocksDBException {
    Optional<SyncRecord> record = SyncRecord.read(folder);
    if (recorded && record.isEmpty()) {
      throw new DamagedFileException(SyncRecord.NAME + " is missing");
    }
    Path manifest = RocksFiles.currentManifest(folder);
    try (RocksInstance tables = new RocksInstance(folder, RocksInstance.Mode.READ_TABLES)) {
      NavigableMap<Long, Path> logs =
          RocksFiles.LOG.in(folder).tailMap(tables.firstNeededLog(), true);
      if (isCut(folder, manifest, record, tables)) {
        throw new DamagedFileException(
            RocksFiles.FOLDER + "/" + manifest.getFileName() + " is incomplete");
      } else if (record.isEmpty() && lacksFirstLog(folder, manifest, tables)) {
        throw new DamagedFileException("a log in " + RocksFiles.FOLDER + "/ is missing");
      }
      long flushed = tables.rocks().getLatestSequenceNumber();
      List<String> faults = CommitLog.read(logs.values(), flushed, record, commit -> {}).faults();
      if (!faults.isEmpty()) {
        throw new DamagedFileException(faults.get(0));
      }
      checkTables(folder, tables, record.map(SyncRecord::damageSeen).orElse(false));
    }
  }

  /** Says whether a manifest has lost edits that it must have. */
  public static boolean isCut(
      Path folder, Path manifest, Optional<SyncRecord> record, RocksInstance tables)
      throws IOException, RocksDBException {
    return record.isPresent()
        ? record.get().findsCut(manifest)
        : !LogReader.isClean(manifest) && hasUnlistedOldTable(folder, tables);
  }

  /** A lost edit is harmless only while the log that its table file came from is still there. */
  public static boolean hasUnlistedOldTable(Path folder, RocksInstance tables)
      throws IOException, RocksDBException {
    NavigableMap<Long, Path> logs = RocksFiles.LOG.in(folder);
    NavigableMap<Long, Path> unlisted = RocksFiles.TABLE.in(folder);
    unlisted.values().removeAll(liveFiles(folder, tables, RocksFiles.TABLE));
    return !unlisted.isEmpty() && (logs.isEmpty() || unlisted.firstKey() < logs.firstKey());
  }

  /**
   * Finds a lost log without a record. The first needed is the one that the manifest names, or else
   * the one that was made just before the manifest, on opening.
   */
  public static boolean lacksFirstLog(Path folder, Path manifest, RocksInstance tables)
      throws IOException, RocksDBException {
    long needed = tables.firstNeededLog();
    Long first = RocksFiles.LOG.in(folder).ceilingKey(needed);
    return first == null || first > Math.max(needed, RocksFiles.MANIFEST.numberOf(manifest));
  }

  /** Returns the files of one kind that the manifest lists. */
  public static List<Path> liveFiles(Path folder, RocksInstance tables, RocksFiles kind)
      throws RocksDBException {
    return tables.rocks().getLiveFiles(/* flushMemtable= */ false).files.stream()
        .map(name -> name.substring(1))
        .filter(kind::matches)
        .map(folder.resolve(RocksFiles.FOLDER)::resolve)
        .toList();
  }

  /** Opening has already found a table file that is missing or cut, but no such blob file. */
  private static void checkTables(Path folder, RocksInstance tables, boolean damageSeen)
      throws IOException, RocksDBException {
    long blobBytes = bytes(liveFiles(folder, tables, RocksFiles.BLOB));
    if (blobBytes != tables.handles().blobBytes()) {
      throw new DamagedFileException("a blob file in " + RocksFiles.FOLDER + "/ is incomplete");
    }
    long tableBytes = bytes(liveFiles(folder, tables, RocksFiles.TABLE));
    if (damageSeen || blobBytes + tableBytes <= MAX_VERIFIED_BYTES) {
      tables.rocks().verifyChecksum();
      if (blobBytes > 0) {
        readEveryRow(tables);
      }
    }
  }

  /** Only reading a blob verifies it. */
  private static void readEveryRow(RocksInstance tables) throws RocksDBException {
    try (ReadOptions options = new ReadOptions();
        RocksIterator rows =
            tables.rocks().newIterator(tables.handle(Family.ROWS), options.setFillCache(false))) {
      rows.seekToFirst();
      while (rows.isValid()) {
        rows.next();
      }
      rows.status();
    }
  }

  private static long bytes(List<Path> files) throws IOException {
    long bytes = 0;
    for (Path file : files) {
      if (!Files.exists(file)) {
        throw new DamagedFileException(
            RocksFiles.FOLDER + "/" + file.getFileName() + " is missing");
      }
      bytes += Files.size(file);
    }
    return bytes;
  }
}
