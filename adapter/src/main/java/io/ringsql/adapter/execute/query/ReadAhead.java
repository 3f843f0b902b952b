package io.ringsql.adapter.execute.query;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.runtime.MemoryPool;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows of a query that reads a summary before the caller asks for any. A refresh drops
 * the old rows, and a query that fails on that before its first row is simply run again.
 */
final class ReadAhead {
  private static final long MAX_BYTES = 32 << 20;

  /** Left free for the next row, and for what the query needs to make it. */
  private static final long HEADROOM = 1 << 20;

  private ReadAhead() {}

  /** Returns the same rows, of which it holds as many as {@code pool} can spare. */
  static Cursor of(Cursor rows, MemoryPool pool) {
    MemoryAccount memory = new MemoryAccount(pool);
    Queue<@Nullable Object[]> held = new ArrayDeque<>();
    try {
      while (memory.used() < MAX_BYTES && pool.canSpare(memory.used() + HEADROOM)) {
        @Nullable Object[] row = rows.next();
        if (row == null) {
          break;
        }
        memory.reserveRow(row);
        held.add(row);
      }
    } catch (RuntimeException | Error e) {
      memory.close();
      rows.close();
      throw e;
    }
    Runnable release =
        () -> {
          held.clear();
          memory.close();
        };
    return Cursor.concat(
        List.of(Cursor.of(Iterables.consumingIterable(held).iterator()).onEnd(release), rows));
  }
}
