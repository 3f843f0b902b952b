package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.aggregate.Aggregation;
import io.ringsql.adapter.execute.aggregate.MergingAccumulator;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.value.RowKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates any span of a partition in logarithmic time, by merging the partial aggregates of
 * blocks of rows, of blocks of those blocks, and so on. Nothing is ever subtracted, so floats do
 * not drift.
 *
 * <p>For DISTINCT, a row is hidden while an equal row lies between it and the frame's start.
 */
final class SegmentTree implements WindowFunction.Results {
  private static final int FAN_OUT = 8;
  private static final int NONE = -1;

  private final Aggregation aggregation;
  private final int @Nullable [] distinctColumns;
  private final WindowFrame frame;
  private final Partition partition;
  private final Execution execution;
  private final MemoryAccount memory;
  private final MemoryAccount scratch;

  /** Element {@code n} is level {@code n + 1}; level 0 is the rows. Only full blocks are kept. */
  private final List<MergingAccumulator[]> levels = new ArrayList<>();

  private final BitSet hidden = new BitSet();
  private int[] nextEqual = {};
  private int frameStart;

  SegmentTree(
      Aggregation aggregation,
      int @Nullable [] distinctColumns,
      WindowFrame frame,
      Partition partition,
      Execution execution) {
    this.aggregation = aggregation;
    this.distinctColumns = distinctColumns;
    this.frame = frame;
    this.partition = partition;
    this.execution = execution;
    this.memory = new MemoryAccount(execution.memory());
    this.scratch = new MemoryAccount(execution.memory());
  }

  @Override
  public @Nullable Object at(int position) {
    if (position == 0) {
      build();
    }
    List<PositionRange> spans = frame.spans(partition, position);
    if (distinctColumns != null) {
      moveStart(spans.get(0).start());
    }
    scratch.releaseAll();
    MergingAccumulator total = start(scratch);
    for (PositionRange span : spans) {
      addSpan(total, 0, span.start(), span.end());
    }
    return total.result();
  }

  private void build() {
    if (distinctColumns != null) {
      hideRepeats(distinctColumns);
    }
    for (int size = partition.size() / FAN_OUT; size > 0; size /= FAN_OUT) {
      memory.reserve(HeapSize.ofReferences(size));
      MergingAccumulator[] blocks = new MergingAccumulator[size];
      int level = levels.size() + 1;
      Arrays.setAll(blocks, block -> aggregateBlock(level, block, memory));
      levels.add(blocks);
    }
  }

  private void hideRepeats(int[] columns) {
    nextEqual = new int[partition.size()];
    Map<Object, Integer> following = new HashMap<>();
    for (int position = partition.size() - 1; position >= 0; position--) {
      execution.cancellation().check();
      Object key = RowKey.ofColumns(partition.row(position), columns);
      Integer next = following.put(key, position);
      nextEqual[position] = next == null ? NONE : next;
      if (next == null) {
        scratch.reserveEntry(key);
      } else {
        hidden.set(next);
      }
    }
  }

  private void moveStart(int start) {
    while (frameStart < start) {
      setHidden(nextEqual[frameStart++], false);
    }
    while (frameStart > start) {
      setHidden(nextEqual[--frameStart], true);
    }
  }

  private void setHidden(int position, boolean isHidden) {
    if (position == NONE) {
      return;
    }
    hidden.set(position, isHidden);
    int block = position;
    for (int level = 1; level <= levels.size(); level++) {
      block /= FAN_OUT;
      MergingAccumulator[] blocks = levels.get(level - 1);
      if (block < blocks.length) {
        // The new block takes over the memory that was reserved for the block it replaces.
        scratch.releaseAll();
        blocks[block] = aggregateBlock(level, block, scratch);
      }
    }
  }

  private MergingAccumulator aggregateBlock(int level, int block, MemoryAccount account) {
    execution.cancellation().check();
    MergingAccumulator partial = start(account);
    addEach(partial, level - 1, block * FAN_OUT, (block + 1) * FAN_OUT);
    return partial;
  }

  private void addSpan(MergingAccumulator total, int level, int start, int end) {
    int firstBlock = (start + FAN_OUT - 1) / FAN_OUT;
    int endBlock = end / FAN_OUT;
    if (firstBlock >= endBlock) {
      addEach(total, level, start, end);
      return;
    }
    addEach(total, level, start, firstBlock * FAN_OUT);
    addSpan(total, level + 1, firstBlock, endBlock);
    addEach(total, level, endBlock * FAN_OUT, end);
  }

  private void addEach(MergingAccumulator total, int level, int start, int end) {
    for (int i = start; i < end; i++) {
      if (level > 0) {
        total.merge(levels.get(level - 1)[i]);
      } else if (!hidden.get(i)) {
        total.add(partition.row(i));
      }
    }
  }

  private MergingAccumulator start(MemoryAccount account) {
    return (MergingAccumulator) aggregation.start(account, execution);
  }

  @Override
  public void close() {
    memory.releaseAll();
    scratch.releaseAll();
  }
}
