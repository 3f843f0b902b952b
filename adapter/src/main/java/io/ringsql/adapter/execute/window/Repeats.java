package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.value.RowKey;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * Tells which rows of a sliding frame DISTINCT leaves out: those for which an equal row lies
 * between the frame's start and them.
 */
final class Repeats implements AutoCloseable {
  private final Partition partition;
  private final int[] columns;
  private final boolean forgetsPassed;
  private final Execution execution;
  private final MemoryAccount memory;
  private final Map<Object, Long> lastWithKey = new HashMap<>();

  /** How far after each row from {@link #base} on the next equal one is, or 0. */
  private int[] gaps = {};

  private BitSet repeats = new BitSet();
  private long base;
  private long start;
  private long scanned;

  /** With {@code forgetsPassed}, the frame never moves back, and only its own rows take memory. */
  Repeats(Partition partition, int[] columns, boolean forgetsPassed, Execution execution) {
    this.partition = partition;
    this.columns = columns;
    this.forgetsPassed = forgetsPassed;
    this.execution = execution;
    this.memory = new MemoryAccount(execution.memory());
  }

  boolean isRepeat(long position) {
    return repeats.get((int) (position - base));
  }

  /** Returns how many rows it knows of. */
  int size() {
    return (int) (scanned - base);
  }

  /** Moves to another frame, and tells of each row that it knew of whose answer changes. */
  void moveTo(PositionRange frame, LongConsumer changed) {
    while (scanned < frame.end()) {
      scan();
    }
    for (; start < frame.start(); start++) {
      if (!markNext(start, false, changed) && forgetsPassed) {
        Object key = keyAt(start);
        lastWithKey.remove(key);
        memory.reserve(-entryBytes(key));
      }
    }
    while (start > frame.start()) {
      markNext(--start, true, changed);
    }
  }

  /** Marks the next row that equals the one at a position, and says whether there is one. */
  private boolean markNext(long position, boolean isRepeat, LongConsumer changed) {
    int gap = gaps[(int) (position - base)];
    if (gap > 0) {
      repeats.set((int) (position + gap - base), isRepeat);
      changed.accept(position + gap);
    }
    return gap > 0;
  }

  private void scan() {
    execution.cancellation().check();
    if (size() == gaps.length) {
      int passed = forgetsPassed ? (int) (start - base) : 0;
      int length = 2 * (size() - passed) + 16;
      memory.reserve((long) Integer.BYTES * (length - gaps.length));
      repeats = repeats.get(passed, size());
      gaps = Arrays.copyOfRange(gaps, passed, passed + length);
      base += passed;
    }
    Object key = keyAt(scanned);
    Long previous = lastWithKey.put(key, scanned);
    if (previous == null) {
      memory.reserve(entryBytes(key));
    } else {
      gaps[(int) (previous - base)] = (int) (scanned - previous);
      repeats.set(size(), previous >= start);
    }
    scanned++;
  }

  private Object keyAt(long position) {
    return RowKey.ofColumns(partition.row(position, columns), columns);
  }

  private static long entryBytes(Object key) {
    return HeapSize.MAP_ENTRY + HeapSize.of(key);
  }

  @Override
  public void close() {
    memory.close();
  }
}
