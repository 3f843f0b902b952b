package io.ringsql.adapter.execute.spill;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.OpenReads;
import io.ringsql.adapter.plan.read.ReadContext;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.MemoryPool;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;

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

  /** The bytes that have been written, by what for. */
  private final Map<Purpose, LongAdder> written = new ConcurrentSkipListMap<>();

  /** What a file is for, as EXPLAIN ANALYZE tells it. */
  public enum Purpose {
    SORTING("sorts"),
    HASHING("joins and groups"),
    KEEPING("rows to read again");

    private final String text;

    Purpose(String text) {
      this.text = text;
    }
  }

  private SpillSpace(Execution execution, long maxSpill) {
    this.memory = execution.memory();
    this.cancellation = execution.cancellation();
    this.enabled = maxSpill > 0;
    this.blocks = new SpillBlocks(maxSpill, TemporaryFile.folder());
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

  public SpillFile newFile(Purpose purpose) {
    return new SpillFile(
        blocks,
        bufferBytes(),
        cancellation,
        written.computeIfAbsent(purpose, unused -> new LongAdder()));
  }

  /** Returns the heap that a file takes while it is written, which no pool counts. */
  public long bufferBytes() {
    return Math.min(forced, Math.max(MIN_BUFFER, Math.min(MAX_BUFFER, memory.capacity() / 512)));
  }

  /** Returns the most disk space that the files have taken at once. */
  public long peakBytes() {
    return blocks.peakBytes();
  }

  /** Returns a line for EXPLAIN ANALYZE, if anything was written. */
  public Optional<String> describe() {
    StringJoiner parts = new StringJoiner(", ");
    written.forEach(
        (purpose, bytes) -> {
          if (bytes.sum() > 0) {
            parts.add(kilobytes(bytes.sum()) + " for " + purpose.text);
          }
        });
    return parts.length() == 0
        ? Optional.empty()
        : Optional.of(
            "Spilled " + parts + "; temporary files took " + kilobytes(peakBytes()) + " at most");
  }

  private static String kilobytes(long bytes) {
    return String.format(Locale.ROOT, "%,d KB", (bytes + 1023) / 1024);
  }

  @Override
  public void close() {
    blocks.close();
  }
}
