package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import java.io.File;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.LongSupplier;

/**
 * Refuses writes of rows before the disk is full, since on a full disk even dropping a table would
 * fail. The reserved space is for metadata and a node's Raft log, and for RocksDB's flushes and
 * compactions, which write a new file before they delete the old ones.
 */
final class DiskSpace {
  /** Flushes and compactions take on about this much at a time, at most. */
  private static final long MAX_REWRITTEN = 1L << 30;

  private final Path folder;
  private final long floor;
  private final LongSupplier free;
  private final LongSupplier stored;
  private final Health health;

  /** The size of the last write, if it was refused. Only the thread that writes rows uses it. */
  private long refusedBytes;

  DiskSpace(Path folder, FolderKind kind, LongSupplier free, LongSupplier stored, Health health) {
    this.health = health;
    this.folder = folder;
    this.floor = kind == FolderKind.NODE ? 64 << 20 : 16 << 20;
    this.free = free;
    this.stored = stored;
  }

  /** Returns the bytes that this process may still write. Some file systems tell no size. */
  static long freeIn(Path folder) {
    File file = folder.toFile();
    long usable = file.getUsableSpace();
    return usable == 0 && file.getTotalSpace() == 0 ? Long.MAX_VALUE : usable;
  }

  long free() {
    return free.getAsLong();
  }

  /** Says whether a large write would be refused. */
  boolean isNearlyShort() {
    return !hasRoomFor(Limit.MESSAGE_BYTES.maximum());
  }

  void checkRoomFor(long bytes) {
    if (!tend(bytes)) {
      throw SqlState.DISK_FULL.error("%s. The write was not applied", shortage());
    }
  }

  /** Says whether a write like the last one would be taken, and records that in {@link Health}. */
  boolean tend() {
    return tend(refusedBytes);
  }

  private boolean tend(long bytes) {
    boolean room = hasRoomFor(bytes);
    refusedBytes = room ? 0 : bytes;
    if (room) {
      health.clear(Health.Problem.LOW_SPACE);
    } else {
      health.set(Health.Problem.LOW_SPACE, SqlState.DISK_FULL.error("%s", shortage()));
    }
    return room;
  }

  private String shortage() {
    return String.format(
        Locale.ROOT,
        "The disk of %s is full: %d MiB are free, and the store needs %d MiB in reserve. Free"
            + " some space, or truncate or drop a table",
        folder,
        free() >> 20,
        reserve() >> 20);
  }

  /** Says whether so many bytes would leave the reserve alone. Any thread may ask. */
  boolean hasRoomFor(long bytes) {
    long left = free() - bytes;
    // Mostly there is no need to add up the files.
    return left >= floor + MAX_REWRITTEN || left >= reserve();
  }

  private long reserve() {
    return floor + Math.min(stored.getAsLong(), MAX_REWRITTEN);
  }
}
