package io.ringsql.adapter.execute.spill;

import static io.ringsql.adapter.execute.spill.SpillBlocks.BLOCK_BYTES;

import com.google.common.base.Preconditions;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.vector.ColumnEncoder;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.EncodedColumn;
import io.ringsql.storage.vector.RowBatch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one width that are added, and then read back in order, any number of times. Threads may
 * share it.
 *
 * <pre>
 * file  = frame*
 * frame = int(length of the rest) varint(rows) column*
 * </pre>
 */
public final class SpillFile implements AutoCloseable {
  /** Larger batches are split, so that reading many files at once takes bounded memory. */
  private static final int BUFFERS_PER_FRAME = 4;

  private final SpillBlocks disk;
  private final long bufferBytes;
  private final Cancellation cancellation;
  private final List<RowBatch> pending = new ArrayList<>();
  private long pendingBytes;
  private int pendingRows;
  private int[] blocks = {};
  private int blockCount;
  private long length;
  private int width;
  private long rows;
  private long bytes;

  SpillFile(SpillBlocks disk, long bufferBytes, Cancellation cancellation) {
    this.disk = disk;
    this.bufferBytes = bufferBytes;
    this.cancellation = cancellation;
  }

  public synchronized void add(RowBatch batch) {
    if (batch.size() == 0) {
      return;
    }
    RowBatch compact = batch.compact();
    long size = HeapSize.ofBatch(compact);
    if (compact.size() > BatchCursor.BATCH_ROWS
        || (size > BUFFERS_PER_FRAME * bufferBytes && compact.size() > 1)) {
      long parts =
          Math.max(
              compact.size() / BatchCursor.BATCH_ROWS + 1,
              size / (BUFFERS_PER_FRAME * bufferBytes) + 1);
      int step = (int) ((compact.size() + parts - 1) / parts);
      for (int from = 0; from < compact.size(); from += step) {
        add(compact.slice(from, Math.min(from + step, compact.size())));
      }
      return;
    }
    width = compact.width();
    rows += compact.size();
    pending.add(compact);
    pendingRows += compact.size();
    pendingBytes += size;
    if (pendingBytes >= bufferBytes || pendingRows >= BatchCursor.BATCH_ROWS) {
      flush();
    }
  }

  public synchronized long rows() {
    return rows;
  }

  /** Estimates the heap that all the rows take once they are read back. */
  public synchronized long bytes() {
    return bytes + pendingBytes;
  }

  /** Writes out the buffer, for a file that will wait before it is read. */
  public synchronized void flush() {
    if (pending.isEmpty()) {
      return;
    }
    cancellation.check();
    RowBatch frame = RowBatch.concat(pending);
    bytes += pending.size() == 1 ? pendingBytes : HeapSize.ofBatch(frame);
    pending.clear();
    pendingRows = 0;
    pendingBytes = 0;
    Encoder out = new Encoder().writeInt(0).writeVarLong(frame.size());
    for (int i = 0; i < width; i++) {
      ColumnEncoder.write(out, frame.column(i), SpillCodec.INSTANCE);
    }
    append(ByteBuffer.wrap(out.toArray()).putInt(0, out.size() - Integer.BYTES).array());
  }

  /** Reads the rows that were added so far. Closing the cursor leaves the file open. */
  public synchronized BatchCursor read() {
    flush();
    return new Frames(length, width);
  }

  @Override
  public synchronized void close() {
    pending.clear();
    disk.giveBack(blocks, blockCount);
    blockCount = 0;
  }

  private void append(byte[] frame) {
    for (int done = 0; done < frame.length; ) {
      int offset = (int) (length % BLOCK_BYTES);
      if (offset == 0) {
        if (blockCount == blocks.length) {
          blocks = Arrays.copyOf(blocks, 2 * blockCount + 1);
        }
        int block = disk.take();
        blocks[blockCount++] = block;
      }
      int count = Math.min(frame.length - done, BLOCK_BYTES - offset);
      disk.write(blocks[blockCount - 1], offset, ByteBuffer.wrap(frame, done, count));
      done += count;
      length += count;
    }
  }

  private synchronized byte[] bytesAt(long position, int size) {
    Preconditions.checkState(blockCount > 0, "The file is closed");
    byte[] read = new byte[size];
    for (int done = 0; done < size; ) {
      long next = position + done;
      int offset = (int) (next % BLOCK_BYTES);
      int count = Math.min(size - done, BLOCK_BYTES - offset);
      disk.read(blocks[(int) (next / BLOCK_BYTES)], offset, ByteBuffer.wrap(read, done, count));
      done += count;
    }
    return read;
  }

  private final class Frames implements BatchCursor {
    private final long end;
    private final int columnCount;
    private long position;

    Frames(long end, int columnCount) {
      this.end = end;
      this.columnCount = columnCount;
    }

    @Override
    public @Nullable RowBatch next(int wanted) {
      if (position == end) {
        return null;
      }
      cancellation.check();
      int size = new Decoder(bytesAt(position, Integer.BYTES)).readInt();
      byte[] frame = bytesAt(position + Integer.BYTES, size);
      position += Integer.BYTES + size;
      Decoder in = new Decoder(frame);
      int count = in.readVarInt();
      ColumnVector[] columns = new ColumnVector[columnCount];
      for (int i = 0; i < columns.length; i++) {
        columns[i] = EncodedColumn.read(frame, in, count, SpillCodec.INSTANCE).decode(null);
      }
      return RowBatch.of(count, columns);
    }

    @Override
    public void close() {
      position = end;
    }
  }
}
