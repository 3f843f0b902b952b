package io.ringsql.adapter.execute.spill;

import io.ringsql.storage.error.SqlState;
import java.io.File;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one temporary file of a query, in blocks that its {@link SpillFile}s take and give back. The
 * file exists only while a block is taken. Thread-safe.
 */
final class SpillBlocks implements AutoCloseable {
  static final int BLOCK_BYTES = 32 << 10;

  /** The disk's free space is looked at once for this many blocks. */
  private static final int BLOCKS_PER_CHECK = 256;

  private final long maxSpill;
  private final File folder;
  private final BitSet taken = new BitSet();
  private @Nullable TemporaryFile file;
  private int length;
  private int takenCount;
  private int mostTaken;
  private boolean closed;

  /** {@code folder} tells how much of the disk is free. */
  SpillBlocks(long maxSpill, File folder) {
    this.folder = folder;
    this.maxSpill = maxSpill;
  }

  synchronized int take() {
    checkOpen();
    int block = taken.nextClearBit(0);
    if (block == length) {
      if ((block + 1L) * BLOCK_BYTES > maxSpill) {
        throw SqlState.SPILL_LIMIT_EXCEEDED.error(
            "The query needs more than %,d bytes of temporary files (maxSpill). Narrow it, or raise maxSpill",
            maxSpill);
      }
      if (length % BLOCKS_PER_CHECK == BLOCKS_PER_CHECK - 1) {
        TemporaryFile.checkRoom(folder);
      }
      file = file == null ? new TemporaryFile() : file;
      length++;
    }
    taken.set(block);
    mostTaken = Math.max(mostTaken, ++takenCount);
    return block;
  }

  synchronized void giveBack(int[] blocks, int count) {
    for (int i = 0; i < count; i++) {
      taken.clear(blocks[i]);
    }
    takenCount -= count;
    if (takenCount == 0) {
      deleteFile();
    }
  }

  void write(int block, int offset, ByteBuffer bytes) {
    file().write(bytes, (long) block * BLOCK_BYTES + offset);
  }

  void read(int block, int offset, ByteBuffer into) {
    file().read(into, (long) block * BLOCK_BYTES + offset);
  }

  synchronized long peakBytes() {
    return (long) mostTaken * BLOCK_BYTES;
  }

  @Override
  public synchronized void close() {
    closed = true;
    deleteFile();
  }

  private synchronized TemporaryFile file() {
    checkOpen();
    return Objects.requireNonNull(file);
  }

  /** A worker thread may outlive its query for a moment. */
  private void checkOpen() {
    if (closed) {
      throw SqlState.CANCELLED.error("The query has ended");
    }
  }

  private void deleteFile() {
    TemporaryFile open = file;
    file = null;
    length = 0;
    if (open != null) {
      open.close();
    }
  }
}
