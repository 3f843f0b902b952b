package io.ringsql.adapter.execute.join;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input of a join. It opens on first use, and holds the rows that are read ahead. */
final class JoinInput implements AutoCloseable {
  private final Operator source;
  private final JoinSide side;
  private final Execution execution;
  private final MemoryAccount memory;
  private final Deque<RowBatch> ahead = new ArrayDeque<>();
  private @Nullable BatchCursor cursor;
  private boolean ended;
  private boolean full;

  JoinInput(Operator source, JoinSide side, Execution execution) {
    this.source = source;
    this.side = side;
    this.execution = execution;
    this.memory = new MemoryAccount(execution.memory());
  }

  /** Reads and holds one more batch, unless the input has ended. */
  void readAhead() {
    execution.cancellation().check();
    RowBatch batch = cursor().next(BatchCursor.ALL);
    if (batch == null) {
      ended = true;
      cursor().close();
      return;
    }
    RowBatch kept = batch.compact();
    long bytes = JoinTable.bytesFor(kept, side);
    ahead.add(kept);
    full = !SpillSpace.of(execution).mayHold(memory, bytes);
    if (!full) {
      memory.reserve(bytes);
    }
  }

  private BatchCursor cursor() {
    if (cursor == null) {
      cursor = source.open(execution);
    }
    return cursor;
  }

  boolean hasEnded() {
    return ended;
  }

  /** Says whether the rows ahead are more than may be held for long. */
  boolean isFull() {
    return full;
  }

  long bytesAhead() {
    return memory.used();
  }

  /**
   * Moves the rows ahead into a table, which is counted until this is closed or asked for another.
   */
  JoinTable toTable() {
    JoinTable table = new JoinTable(List.copyOf(ahead), side, memory, execution);
    ahead.clear();
    return table;
  }

  /** Forgets the last table, so that more rows can be read ahead. */
  void releaseTable() {
    memory.releaseAll();
    full = false;
  }

  /** Returns the rows ahead and then the rest. */
  BatchCursor stream() {
    if (ahead.isEmpty()) {
      return cursor();
    }
    return BatchCursor.of(Iterables.consumingIterable(ahead).iterator())
        .onEnd(memory::releaseAll)
        .followedBy(this::cursor);
  }

  @Override
  public void close() {
    ahead.clear();
    memory.releaseAll();
    if (cursor != null) {
      cursor.close();
    }
  }
}
