package io.ringsql.adapter.execute.hash;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.storage.vector.ObjectVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import org.jspecify.annotations.Nullable;

/**
 * A {@link KeyTable} that takes new keys for as long as there is memory. After that it never does,
 * so a key is either held, or all its rows go to the {@link #overflow} for a later pass.
 */
public final class BoundedKeys implements AutoCloseable {
  /** The step by which a nearly full table grows. A pass takes at least this many rows. */
  private static final int STEP_ROWS = 4;

  private final int[] columns;
  private final long bytesForKey;
  private final MemoryAccount memory;
  private final SpillSpace space;
  private final int depth;
  private KeyTable table;
  private long reserved;
  private @Nullable HashPartitions overflow;

  /** The rows of a batch whose keys are held, and the number of each one's key. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Held(RowBatch rows, int[] numbers) {}

  /**
   * Makes a table of the keys in some columns.
   *
   * @param ownBytes what the caller holds for each key, which is counted here
   * @param depth how many passes these rows have been left over from
   */
  public BoundedKeys(
      int[] columns, long ownBytes, MemoryAccount memory, SpillSpace space, int depth) {
    this.columns = columns;
    this.bytesForKey = KeyTable.bytesForKey(columns.length) + ownBytes;
    this.memory = memory;
    this.space = space;
    this.depth = depth;
    this.table = new KeyTable(columns.length, 1);
  }

  public int size() {
    return table.size();
  }

  /** Returns the rows whose keys did not fit, if there were any. */
  public @Nullable HashPartitions overflow() {
    return overflow;
  }

  public Held add(RowBatch batch) {
    RowBatch keys = batch.project(columns);
    if (overflow == null && hasRoomFor(keys)) {
      return new Held(batch, take(keys));
    } else if (overflow == null) {
      fillUp(keys);
    }
    return find(batch, overflow);
  }

  /** Finds keys without adding any. Rows whose keys are not held go to {@code others}, if given. */
  public Held find(RowBatch batch, @Nullable HashPartitions others) {
    int[] numbers = table.find(batch.project(columns));
    if (others == null) {
      return new Held(batch, numbers);
    }
    int[] held = Positions.where(numbers.length, i -> numbers[i] != KeyTable.ABSENT);
    RowBatch rest = batch.select(Positions.without(Positions.range(0, numbers.length), held));
    if (rest.size() > 0) {
      others.add(rest, rest.project(columns));
    }
    return new Held(batch.select(held), Positions.select(numbers, held));
  }

  /** Few of a batch's keys may be new, so there may be room for all after all. */
  private void fillUp(RowBatch keys) {
    int[] numbers = table.find(keys);
    RowBatch absent =
        keys.select(Positions.where(numbers.length, i -> numbers[i] == KeyTable.ABSENT));
    for (int from = 0; from < absent.size(); from += STEP_ROWS) {
      RowBatch step = absent.slice(from, Math.min(from + STEP_ROWS, absent.size()));
      if (table.size() > 0 && !hasRoomFor(step)) {
        overflow = new HashPartitions(space, depth);
        return;
      }
      take(step);
    }
  }

  private boolean hasRoomFor(RowBatch keys) {
    long bytes = bytesForKey * keys.size();
    for (int i = 0; i < keys.width(); i++) {
      if (keys.column(i) instanceof ObjectVector objects) {
        bytes += (long) HeapSize.MAP_ENTRY * keys.size() + 2 * HeapSize.ofVector(objects);
      }
    }
    return depth == HashPartitions.MAX_DEPTH || space.mayHold(memory, bytes);
  }

  private int[] take(RowBatch keys) {
    int[] numbers = table.add(keys);
    long needed = bytesForKey * table.size() + table.objectBytes();
    memory.reserve(needed - reserved);
    reserved = needed;
    return numbers;
  }

  /** Drops the keys, and releases the account. The overflow stays. */
  public void release() {
    table = new KeyTable(columns.length, 1);
    reserved = 0;
    memory.releaseAll();
  }

  @Override
  public void close() {
    release();
    if (overflow != null) {
      overflow.close();
    }
  }
}
