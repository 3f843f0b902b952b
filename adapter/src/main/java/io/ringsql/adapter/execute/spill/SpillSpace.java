package io.ringsql.adapter.execute.spill;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.OpenReads;
import io.ringsql.adapter.plan.read.ReadContext;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.MemoryPool;

/**
 * What one execution may hold in memory, and the files for the rest. They are deleted when the
 * execution ends, if not before. Thread-safe.
 */
public final class SpillSpace implements OpenReads.Read, AutoCloseable {
  /** For tests: a system property with the few bytes past which every operator spills. */
  public static final String FORCED_PROPERTY = "ringsql.spillAfterBytes";

  private static final long MAX_FLOOR = 512 << 10;
  private static final long MIN_BUFFER = 2 << 10;
  private static final long MAX_BUFFER = 64 << 10;

  private final MemoryPool memory;
  private final Cancellation cancellation;
  private final boolean enabled;
  private final SpillBlocks blocks;
  private final long forced = Long.getLong(FORCED_PROPERTY, Long.MAX_VALUE);

  /** What an operator may always hold, so that each gets on however many there are. */
  private final long floor;

  private SpillSpace(Execution execution, long maxSpill) {
    this.memory = execution.memory();
    this.cancellation = execution.cancellation();
    this.enabled = maxSpill > 0;
    this.blocks = new SpillBlocks(maxSpill);
    this.floor = Math.min(MAX_FLOOR, memory.capacity() / 32);
  }

  public static SpillSpace of(Execution execution) {
    if (!execution.hasReads()) {
      // Nothing would delete its files at the end.
      return attach(execution, 0);
    }
    ReadContext reads = execution.reads();
    return reads
        .openReads()
        .shared(
            SpillSpace.class, () -> new SpillSpace(execution, reads.guard().settings().maxSpill()));
  }

  /** Gives an execution without reads its space, unless it has one. The caller closes it. */
  public static SpillSpace attach(Execution execution, long maxSpill) {
    return execution.state(
        SpillSpace.class, SpillSpace.class, () -> new SpillSpace(execution, maxSpill));
  }

  /**
   * Says whether an operator that can spill may reserve more. It may hold half of what the pools
   * could spare without it, which leaves as much for the next one. If spilling is off, the answer
   * is always yes, and reserving fails at the pool's limit.
   */
  public boolean mayHold(MemoryAccount own, long moreBytes) {
    long wanted = own.used() + moreBytes;
    return !enabled
        || (wanted <= forced && (wanted <= floor || memory.canSpare(wanted + moreBytes)));
  }

  public SpillFile newFile() {
    return new SpillFile(blocks, bufferBytes(), cancellation);
  }

  /** Returns the heap that a file takes while it is written, which no pool counts. */
  public long bufferBytes() {
    return Math.min(forced, Math.max(MIN_BUFFER, Math.min(MAX_BUFFER, memory.capacity() / 512)));
  }

  /** Returns the most disk space that the files have taken at once. */
  public long peakBytes() {
    return blocks.peakBytes();
  }

  @Override
  public void close() {
    blocks.close();
  }
}
