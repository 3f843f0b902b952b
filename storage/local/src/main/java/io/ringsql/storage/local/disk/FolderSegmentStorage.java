package io.ringsql.storage.local.disk;

import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.segment.SegmentStorage;
import io.ringsql.storage.local.segment.SegmentWrite;
import io.ringsql.storage.type.Bytes;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives segments what they need of a folder. */
record FolderSegmentStorage(
    FolderDatabase database, GroupCommitter committer, DiskSpace space, StoredDeletions deletions)
    implements SegmentStorage {
  @Override
  public ReplicaBatch readRows(Scan scan, @Nullable Bytes position, int maxRows, boolean caches) {
    return BatchReader.read(database, deletions, scan, position, maxRows, caches);
  }

  @Override
  public byte @Nullable [] read(long id, int slot) {
    return database.use(db -> Optional.ofNullable(StoredSegments.read(db, id, slot))).orElse(null);
  }

  @Override
  public CompletableFuture<Void> write(Supplier<SegmentWrite> write) {
    return committer.execute(db -> StoredSegments.write(db, write.get()));
  }

  @Override
  public boolean hasRoomFor(long bytes) {
    return database.health().fault().isEmpty() && space.hasRoomFor(bytes);
  }

  /** A compaction that met a bad block would stop all writes. */
  @Override
  public boolean canCompact() {
    Health health = database.health();
    return health.get(Health.Problem.BAD_BLOCK) == null
        && health.get(Health.Problem.FAILED_WRITE) == null
        && space.free() > database.unflushedBytes();
  }

  @Override
  public void compact() {
    database.run(StoredSegments::compact);
  }
}
