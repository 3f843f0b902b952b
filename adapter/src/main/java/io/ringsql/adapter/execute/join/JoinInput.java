package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One side of a join. It opens on first use, and can hold rows that were read ahead. */
final class JoinInput implements Cursor {
  private final Operator source;
  private final Execution execution;
  private final MemoryAccount memory;
  private final Deque<@Nullable Object[]> ahead = new ArrayDeque<>();
  private @Nullable Cursor cursor;
  private boolean ended;

  JoinInput(Operator source, Execution execution) {
    this.source = source;
    this.execution = execution;
    this.memory = new MemoryAccount(execution.memory());
  }

  /** Reads and holds one more row. Returns false at the end of the input. */
  boolean readAhead() {
    @Nullable Object[] row = read();
    if (row != null) {
      memory.reserveRow(row);
      ahead.add(row);
    }
    return row != null;
  }

  Iterable<@Nullable Object[]> rowsAhead() {
    return ahead;
  }

  long bytesAhead() {
    return memory.used();
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    if (!ahead.isEmpty()) {
      return ahead.remove();
    }
    memory.releaseAll();
    return read();
  }

  private @Nullable Object @Nullable [] read() {
    if (ended) {
      return null;
    }
    execution.cancellation().check();
    if (cursor == null) {
      cursor = source.rows(execution);
    }
    @Nullable Object[] row = cursor.next();
    if (row == null) {
      closeSource();
    }
    return row;
  }

  private void closeSource() {
    ended = true;
    if (cursor != null) {
      cursor.close();
    }
  }

  @Override
  public void close() {
    ahead.clear();
    memory.releaseAll();
    closeSource();
  }
}
