package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.aggregate.Aggregation;
import io.ringsql.adapter.execute.aggregate.MergingAccumulator;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates any span of a partition in logarithmic time, by merging the partial aggregates of
 * blocks of rows, of blocks of those blocks, and so on. Nothing is ever subtracted, so floats do
 * not drift. A sliding frame uses the blocks near its two ends, so each level keeps only those that
 * were used last, and a partition of any size takes little memory.
 */
final class SegmentTree implements WindowFunction.Results {
  private static final int FAN_OUT = 8;

  /** Enough blocks of one level for the ends of a frame's spans. */
  private static final int NEAR_BLOCKS = 8 * FAN_OUT;

  /** How many are kept for a frame whose ends jump about. */
  private static final int SCATTERED_BLOCKS = 4096;

  private final Aggregation aggregation;
  private final int[] arguments;
  private final WindowFrame.Moving frame;
  private final Partition partition;
  private final Execution execution;
  private final MemoryAccount memory;
  private final MemoryAccount scratch;
  private final @Nullable Repeats repeats;

  /** Element {@code n} is level {@code n + 1}, in order of use. Level 0 is the rows. */
  private final List<Map<Long, Block>> levels = new ArrayList<>();

  private record Block(MergingAccumulator partial, long bytes) {}

  SegmentTree(
      Aggregation aggregation,
      int[] arguments,
      boolean distinct,
      WindowFrame frame,
      Partition partition,
      Execution execution) {
    this.aggregation = aggregation;
    this.arguments = arguments;
    this.frame = frame.over(partition, execution.zone());
    this.partition = partition;
    this.execution = execution;
    this.memory = new MemoryAccount(execution.memory());
    this.scratch = new MemoryAccount(execution.memory());
    this.repeats =
        distinct ? new Repeats(partition, arguments, this.frame.neverRetreats(), execution) : null;
  }

  @Override
  public @Nullable Object current() {
    List<PositionRange> spans = frame.spans();
    if (repeats != null) {
      repeats.moveTo(spans.get(0), this::forgetBlocksWith);
    }
    scratch.reserve(-scratch.used());
    MergingAccumulator total = start();
    for (PositionRange span : spans) {
      addSpan(total, 0, span.start(), span.end());
    }
    return total.result();
  }

  @Override
  public long firstNeeded() {
    return frame.firstNeeded(false);
  }

  private void addSpan(MergingAccumulator total, int level, long start, long end) {
    long firstBlock = (start + FAN_OUT - 1) / FAN_OUT;
    long endBlock = end / FAN_OUT;
    if (firstBlock >= endBlock) {
      addEach(total, level, start, end);
      return;
    }
    addEach(total, level, start, firstBlock * FAN_OUT);
    addSpan(total, level + 1, firstBlock, endBlock);
    addEach(total, level, endBlock * FAN_OUT, end);
  }

  private void addEach(MergingAccumulator total, int level, long start, long end) {
    for (long i = start; i < end; i++) {
      if (level > 0) {
        total.merge(block(level, i));
      } else if (repeats == null || !repeats.isRepeat(i)) {
        total.add(partition.row(i, arguments));
      }
    }
  }

  private MergingAccumulator block(int level, long index) {
    while (levels.size() < level) {
      levels.add(new LinkedHashMap<>(16, 0.75f, true));
    }
    Map<Long, Block> blocks = levels.get(level - 1);
    Block block = blocks.get(index);
    if (block == null) {
      execution.cancellation().check();
      long before = scratch.used();
      MergingAccumulator partial = start();
      addEach(partial, level - 1, index * FAN_OUT, (index + 1) * FAN_OUT);
      // What it reserved moves to the account that lasts.
      long bytes = scratch.used() - before;
      scratch.reserve(-bytes);
      block = new Block(partial, HeapSize.MAP_ENTRY + bytes);
      memory.reserve(block.bytes());
      blocks.put(index, block);
      if (blocks.size() > capacity()) {
        forget(blocks, blocks.keySet().iterator().next());
      }
    }
    return block.partial();
  }

  /** With DISTINCT, any block of the frame may have to be made again from the level below. */
  private int capacity() {
    if (repeats != null) {
      return NEAR_BLOCKS + repeats.size() / (FAN_OUT / 2);
    }
    return frame.neverRetreats() ? NEAR_BLOCKS : SCATTERED_BLOCKS;
  }

  private void forgetBlocksWith(long position) {
    long index = position;
    for (Map<Long, Block> blocks : levels) {
      index /= FAN_OUT;
      forget(blocks, index);
    }
  }

  private void forget(Map<Long, Block> blocks, long index) {
    Block block = blocks.remove(index);
    if (block != null) {
      memory.reserve(-block.bytes());
    }
  }

  private MergingAccumulator start() {
    return (MergingAccumulator) aggregation.start(scratch, execution);
  }

  @Override
  public void close() {
    memory.close();
    scratch.close();
    if (repeats != null) {
      repeats.close();
    }
  }
}
