package io.ringsql.adapter.execute.buffer;

import com.google.common.collect.AbstractIterator;
import io.ringsql.storage.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are read back in the order of a rank, and within one rank as they were added. They are
 * sorted in memory a run at a time, as bytes, and reading merges the runs.
 */
public final class RankedRowFile implements TemporaryRows {
  private static final int FIRST_BUFFER_BYTES = 1 << 10;
  private static final int MIN_READ_BYTES = 1 << 12;
  private static final int FILE_BUFFER_BYTES = 1 << 16;

  private final List<DataType> types;
  private final ToIntFunction<@Nullable Object[]> rank;
  private final int runBytes;

  /** The runs, in which each row follows its rank. */
  private final TemporaryBytes file = new TemporaryBytes(FILE_BUFFER_BYTES);

  private final List<Run> runs = new ArrayList<>();
  private long count;

  /** The rows that are in no run yet, each after its length. */
  private ByteBuffer unsorted = ByteBuffer.allocate(FIRST_BUFFER_BYTES);

  /** For each of those, its rank in the high half and its offset in the low. */
  private long[] entries = new long[1];

  private int entryCount;

  private record Run(long offset, int rows) {}

  /** A place in one run. */
  private static final class RunReader {
    final int number;
    final RowBytes in;
    int left;
    int rank;

    RunReader(int number, RowBytes in, int rows) {
      this.number = number;
      this.in = in;
      this.left = rows;
    }

    /** Puts this in the queue by the rank of its next row, if it has one. */
    void advance(PriorityQueue<RunReader> queue) {
      if (left-- > 0) {
        rank = in.readInt();
        queue.add(this);
      }
    }

    long order() {
      return (long) rank << Integer.SIZE | number;
    }
  }

  /** It holds a few times {@code runBytes} in memory. */
  public RankedRowFile(List<DataType> types, ToIntFunction<@Nullable Object[]> rank, int runBytes) {
    this.types = types;
    this.rank = rank;
    this.runBytes = runBytes;
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public long bytes() {
    return file.size() + unsorted.position();
  }

  @Override
  public void add(@Nullable Object[] row) {
    int offset = unsorted.position();
    if (entryCount == entries.length) {
      entries = Arrays.copyOf(entries, 2 * entryCount);
    }
    entries[entryCount++] = (long) rank.applyAsInt(row) << Integer.SIZE | offset;
    room(Integer.BYTES).putInt(0);
    RowBytes.write(row, types, this::room);
    unsorted.putInt(offset, unsorted.position() - offset - Integer.BYTES);
    count++;
    if (unsorted.position() >= runBytes) {
      writeRun();
    }
  }

  @Override
  public Iterator<@Nullable Object[]> iterator() {
    writeRun();
    unsorted = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
    int share = Math.max(MIN_READ_BYTES, runBytes / Math.max(1, runs.size()));
    PriorityQueue<RunReader> queue =
        new PriorityQueue<>(Comparator.comparingLong(RunReader::order));
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      RowBytes in = new RowBytes(file.read(run.offset), Math.min(share, FILE_BUFFER_BYTES));
      new RunReader(i, in, run.rows).advance(queue);
    }
    return new AbstractIterator<@Nullable Object[]>() {
      @Override
      protected @Nullable Object @Nullable [] computeNext() {
        RunReader lowest = queue.poll();
        if (lowest == null) {
          return endOfData();
        }
        @Nullable Object[] row = lowest.in.readRow(types);
        lowest.advance(queue);
        return row;
      }
    };
  }

  @Override
  public void close() {
    file.close();
  }

  private ByteBuffer room(int bytes) {
    if (unsorted.remaining() < bytes) {
      // Just past a full run, there is room for its last row in most cases.
      int doubled = Math.min(2 * unsorted.capacity(), runBytes + FILE_BUFFER_BYTES);
      int needed = Math.addExact(unsorted.position(), bytes);
      unsorted =
          ByteBuffer.allocate(needed <= doubled ? doubled : needed + FILE_BUFFER_BYTES)
              .put(unsorted.flip());
    }
    return unsorted;
  }

  private void writeRun() {
    if (entryCount == 0) {
      return;
    }
    runs.add(new Run(file.size(), entryCount));
    Arrays.sort(entries, 0, entryCount);
    for (int i = 0; i < entryCount; i++) {
      int offset = (int) entries[i];
      int length = unsorted.getInt(offset);
      file.room(Integer.BYTES + length)
          .putInt((int) (entries[i] >> Integer.SIZE))
          .put(unsorted.array(), offset + Integer.BYTES, length);
    }
    unsorted.clear();
    entryCount = 0;
  }
}
