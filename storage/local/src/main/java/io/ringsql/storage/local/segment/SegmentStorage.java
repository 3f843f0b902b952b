package io.ringsql.storage.local.segment;

import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.type.Bytes;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The database that holds segments, and the rows that they are made of. */
public interface SegmentStorage {
  /**
   * Reads the next part of a scan from the rows.
   *
   * @param caches whether they may push other rows out of the block cache
   */
  ReplicaBatch readRows(Scan scan, @Nullable Bytes position, int maxRows, boolean caches);

  /** Returns one of a segment's values, or null if it is not there. */
  byte @Nullable [] read(long id, int slot);

  /**
   * Makes and syncs a write on the thread that commits rows, with no commit under way.
   *
   * @param write is asked for it just before
   */
  CompletableFuture<Void> write(Supplier<SegmentWrite> write);

  /** Says whether the store is well, and its disk has so much room besides its reserve. */
  boolean hasRoomFor(long bytes);

  /** Says whether a compaction has the room that it needs, and is not known to fail. */
  boolean canCompact();

  /** Frees the space of removed segments. */
  void compact();
}
