package io.ringsql.adapter.execute.spill;

import static io.ringsql.adapter.execute.spill.SpillBlocks.BLOCK_BYTES;

import com.google.common.primitives.Longs;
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
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one width that are added, and then read back in order, any number of times. Threads may
 * share it.
 *
 * <pre>
 * file  = frame*
 * frame = varint(rows) column*
 * </pre>
 */
public final class SpillFile implements AutoCloseable {
  /** Larger batches are split, so that reading many files at once takes bounded memory. */
  private static final int BUFFERS_PER_FRAME = 4;

  private final SpillBlocks disk;
  private final long bufferBytes;
  private final Cancellation cancellation;
  private final LongAdder written;
  private final SpillCodec codec = new SpillCodec();
  private final List<RowBatch> pending = new ArrayList<>();
  private long pendingBytes;
  private int pendingRows;
  private int[] blocks = {};
  private int blockCount;
  private long length;
  private int width;
  private long rows;
  private long bytes;
  private long largestBatchBytes;

  // The number of each frame's first row, and where it starts.
  private long[] firstRows = {};
  private long[] starts = {};
  private int frameCount;

  /** A batch, with the number of its first row among all. */
  public record Part(long first, RowBatch batch) {
    public long end() {
      return first + batch.size();
    }

    public boolean contains(long row) {
      return row >= first && row < end();
    }
  }

  SpillFile(SpillBlocks disk, long bufferBytes, Cancellation cancellation, LongAdder written) {
    this.disk = disk;
    this.bufferBytes = bufferBytes;
    this.cancellation = cancellation;
    this.written = written;
  }

  public synchronized void add(RowBatch batch) {
    if (batch.size() == 0) {
      return;
    }
    RowBatch compact = batch.compact();
    long size = HeapSize.ofBatch(compact);
    List<RowBatch> parts = split(compact, size);
    if (parts.size() > 1) {
      parts.forEach(this::add);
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

  /** Keeps a batch whole if its size is that of values which its rows share. */
  private List<RowBatch> split(RowBatch batch, long size) {
    int rowCount = batch.size();
    long count =
        Math.max((rowCount - 1) / BatchCursor.BATCH_ROWS, size / (BUFFERS_PER_FRAME * bufferBytes))
            + 1;
    int step = (int) ((rowCount + count - 1) / count);
    if (step == rowCount) {
      return List.of(batch);
    }
    List<RowBatch> parts = new ArrayList<>();
    long partsSize = 0;
    for (int from = 0; from < rowCount; from += step) {
      RowBatch part = batch.slice(from, Math.min(from + step, rowCount));
      parts.add(part);
      partsSize += HeapSize.ofBatch(part);
      if (partsSize > size + size / 2 && rowCount <= BatchCursor.BATCH_ROWS) {
        return List.of(batch);
      }
    }
    return parts;
  }

  public synchronized long rows() {
    return rows;
  }

  /** Estimates the heap that all the rows take once they are read back. */
  public synchronized long bytes() {
    return bytes + pendingBytes;
  }

  /** Estimates the heap that the largest batch written so far takes once it is read back. */
  public synchronized long largestBatchBytes() {
    return largestBatchBytes;
  }

  /** Writes out the buffer, for a file that will wait before it is read. */
  public synchronized void flush() {
    if (pending.isEmpty()) {
      return;
    }
    cancellation.check();
    RowBatch frame = RowBatch.concat(pending);
    long size = pending.size() == 1 ? pendingBytes : HeapSize.ofBatch(frame);
    bytes += size;
    largestBatchBytes = Math.max(largestBatchBytes, size);
    firstRows = Longs.ensureCapacity(firstRows, frameCount + 1, frameCount);
    starts = Longs.ensureCapacity(starts, frameCount + 1, frameCount);
    firstRows[frameCount] = rows - pendingRows;
    starts[frameCount++] = length;
    pending.clear();
    pendingRows = 0;
    pendingBytes = 0;
    Encoder out = new Encoder().writeVarLong(frame.size());
    for (int i = 0; i < width; i++) {
      ColumnEncoder.write(out, frame.column(i), codec);
    }
    append(out.toArray());
    written.add(out.size());
  }

  /** Reads the rows that were added so far. Closing the cursor leaves the file open. */
  public synchronized BatchCursor read() {
    flush();
    return read(0, rows);
  }

  /** Reads some rows, of which the first and the one after the last each start a batch. */
  public BatchCursor read(long from, long end) {
    return new BatchCursor() {
      private long next = from;

      @Override
      public @Nullable RowBatch next(int wanted) {
        if (next == end) {
          return null;
        }
        Part part = partWith(next);
        next = part.end();
        return part.batch();
      }

      @Override
      public void close() {
        next = end;
      }
    };
  }

  /** Reads the batch that has a row, which is counted from zero. */
  public Part partWith(long row) {
    cancellation.check();
    long first;
    byte[] frame;
    ColumnVector[] columns;
    synchronized (this) {
      flush();
      int found = Arrays.binarySearch(firstRows, 0, frameCount, row);
      int index = Objects.checkIndex(found >= 0 ? found : -found - 2, frameCount);
      first = firstRows[index];
      frame =
          bytesAt(
              starts[index],
              (int) ((index + 1 == frameCount ? length : starts[index + 1]) - starts[index]));
      columns = new ColumnVector[width];
    }
    Decoder in = new Decoder(frame);
    int count = in.readVarInt();
    for (int i = 0; i < columns.length; i++) {
      columns[i] = EncodedColumn.read(frame, in, count, codec).decode(null);
    }
    return new Part(first, RowBatch.of(count, columns));
  }

  @Override
  public synchronized void close() {
    pending.clear();
    frameCount = 0;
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

  private byte[] bytesAt(long position, int size) {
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
}
