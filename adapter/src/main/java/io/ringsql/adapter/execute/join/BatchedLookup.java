package io.ringsql.adapter.execute.join;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.JoinType;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An inner, left, semi or anti join that looks up right rows for a batch of left rows at a time. It
 * keeps the left rows' order, unless a batch matches too many rows to hold in memory.
 *
 * @param hashJoin the fallback for such a batch, which joins its left rows to the right side
 */
public record BatchedLookup(
    Operator left,
    LookupCache.Source right,
    Expression condition,
    JoinType type,
    int pairWidth,
    UnaryOperator<Operator> hashJoin)
    implements BufferingOperator {
  /** Limits the left rows in a batch, which would never fill if all their keys were cached. */
  private static final long MAX_WAITING_BYTES = 256 << 10;

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    return new Rows(left.rows(execution), new LookupCache(right, execution, memory), execution);
  }

  private final class Rows implements Cursor {
    private final Cursor leftRows;
    private final LookupCache cache;
    private final Execution execution;
    private final Deque<@Nullable Object[]> waiting = new ArrayDeque<>();
    private @Nullable Object @Nullable [] current;
    private Iterator<@Nullable Object[]> candidates = Collections.emptyIterator();
    private boolean matched;
    private @Nullable Cursor streamed;

    Rows(Cursor leftRows, LookupCache cache, Execution execution) {
      this.leftRows = leftRows;
      this.cache = cache;
      this.execution = execution;
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      while (true) {
        @Nullable Object[] row = streamed == null ? nextFromCache() : streamed.next();
        if (row != null) {
          return row;
        }
        closeStreamed();
        if (!startBatch()) {
          return null;
        }
      }
    }

    private @Nullable Object @Nullable [] nextFromCache() {
      while (current != null || advance()) {
        @Nullable Object[] row = requireNonNull(current);
        while (candidates.hasNext() && (type.projectsRight() || !matched)) {
          execution.cancellation().check();
          @Nullable Object[] pair = Arrays.copyOf(row, pairWidth);
          System.arraycopy(candidates.next(), 0, pair, row.length, pairWidth - row.length);
          if (condition.holds(pair, execution)) {
            matched = true;
            if (type.projectsRight()) {
              return pair;
            }
          }
        }
        current = null;
        if (type == (matched ? JoinType.SEMI : JoinType.ANTI)) {
          return row;
        } else if (type == JoinType.LEFT && !matched) {
          return Arrays.copyOf(row, pairWidth);
        }
      }
      return null;
    }

    private boolean advance() {
      @Nullable Object[] row = waiting.poll();
      if (row == null) {
        return false;
      }
      current = row;
      candidates = cache.candidates(row).iterator();
      matched = false;
      return true;
    }

    private boolean startBatch() {
      cache.forgetIfFull();
      long bytes = 0;
      for (@Nullable Object[] row = leftRows.next(); row != null; row = leftRows.next()) {
        waiting.add(row);
        bytes += HeapSize.ofRow(row);
        if (!cache.want(row) || bytes > MAX_WAITING_BYTES) {
          break;
        }
      }
      if (cache.fetchWanted()) {
        return !waiting.isEmpty();
      }
      List<@Nullable Object[]> batch = new ArrayList<>(waiting);
      waiting.clear();
      cache.aimAt(batch);
      streamed = hashJoin.apply(ignored -> BatchCursor.of(RowBatch.ofRows(batch))).rows(execution);
      return true;
    }

    private void closeStreamed() {
      if (streamed != null) {
        streamed.close();
        streamed = null;
      }
    }

    @Override
    public void close() {
      try (leftRows) {
        closeStreamed();
      }
    }
  }
}
