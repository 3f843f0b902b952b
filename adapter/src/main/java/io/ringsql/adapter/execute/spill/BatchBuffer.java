package io.ringsql.adapter.execute.spill;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillFile.Part;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are added at one end, and read in any order, any number of times. They stay in memory
 * while they may, and otherwise go to a file. One thread at a time uses it.
 */
public final class BatchBuffer implements AutoCloseable {
  private static final Part NONE = new Part(0, RowBatch.EMPTY);

  private final SpillSpace space;
  private final int cachedBatches;
  private final MemoryAccount memory;
  private final MemoryAccount cacheMemory;

  /** The latest rows, by the number of each batch's first. */
  private final NavigableMap<Long, Held> held = new TreeMap<>();

  /** What was read back, with the latest used first. */
  private final Deque<Held> cache = new ArrayDeque<>();

  /** The rows before those that are held. */
  private @Nullable SpillFile file;

  private long fileStart;
  private long rows;
  private Part latest = NONE;
  private Part previous = NONE;

  private record Held(Part part, long bytes) {}

  public BatchBuffer(Execution execution) {
    this(execution, 1);
  }

  /** {@code cachedBatches} is at how many places of a file rows are read in turn. */
  public BatchBuffer(Execution execution, int cachedBatches) {
    this.space = SpillSpace.of(execution);
    this.cachedBatches = cachedBatches;
    this.memory = new MemoryAccount(execution.memory());
    this.cacheMemory = new MemoryAccount(execution.memory());
  }

  public void add(RowBatch batch) {
    if (batch.size() == 0) {
      return;
    }
    Part part = new Part(rows, batch.compact());
    long bytes = HeapSize.MAP_ENTRY + HeapSize.ofBatch(part.batch());
    boolean fits = space.mayHold(memory, bytes);
    if (fits) {
      memory.reserve(bytes);
    }
    held.put(rows, new Held(part, bytes));
    rows = part.end();
    if (!fits) {
      spill();
    }
  }

  public long rows() {
    return rows;
  }

  /** Returns the batch that has a row, which is counted from zero. */
  public Part partWith(long row) {
    if (!latest.contains(row)) {
      Part found = previous.contains(row) ? previous : find(row);
      previous = latest;
      latest = found;
    }
    return latest;
  }

  public @Nullable Object value(long row, int column) {
    Part part = partWith(row);
    return part.batch().column(column).get((int) (row - part.first()));
  }

  /** Reads the rows that were added so far. Closing the cursor leaves them here. */
  public BatchCursor read() {
    return read(0, rows);
  }

  public BatchCursor read(long from, long to) {
    return new BatchCursor() {
      private long next = from;

      @Override
      public @Nullable RowBatch next(int wanted) {
        if (next == to) {
          return null;
        }
        Part part = partWith(next);
        int start = (int) (next - part.first());
        next = Math.min(to, part.end());
        return part.batch().slice(start, (int) (next - part.first()));
      }

      @Override
      public void close() {
        next = to;
      }
    };
  }

  /** Says that the rows before this one will not be read again. */
  public void dropBefore(long row) {
    if (file != null && fileStart + file.rows() <= row) {
      file.close();
      file = null;
      cache.clear();
      cacheMemory.releaseAll();
    }
    while (!held.isEmpty() && held.firstEntry().getValue().part().end() <= row) {
      memory.reserve(-held.pollFirstEntry().getValue().bytes());
    }
    if (held.isEmpty()) {
      memory.releaseAll();
    }
  }

  @Override
  public void close() {
    dropBefore(rows);
    latest = NONE;
    previous = NONE;
  }

  private void spill() {
    if (file == null) {
      file = space.newFile(SpillSpace.Purpose.KEEPING);
      fileStart = held.firstKey();
    }
    try {
      for (Held each : held.values()) {
        file.add(each.part().batch());
      }
    } finally {
      held.clear();
      memory.releaseAll();
    }
  }

  private Part find(long row) {
    Objects.checkIndex(row, rows);
    Map.Entry<Long, Held> inMemory = held.floorEntry(row);
    if (inMemory != null) {
      return inMemory.getValue().part();
    }
    for (Iterator<Held> cached = cache.iterator(); cached.hasNext(); ) {
      Held each = cached.next();
      if (each.part().contains(row)) {
        cached.remove();
        cache.addFirst(each);
        return each.part();
      }
    }
    if (cache.size() == cachedBatches) {
      cacheMemory.reserve(-cache.removeLast().bytes());
    }
    Part read = Objects.requireNonNull(file).partWith(row - fileStart);
    Held loaded =
        new Held(new Part(fileStart + read.first(), read.batch()), HeapSize.ofBatch(read.batch()));
    cacheMemory.reserve(loaded.bytes());
    cache.addFirst(loaded);
    return loaded.part();
  }
}
