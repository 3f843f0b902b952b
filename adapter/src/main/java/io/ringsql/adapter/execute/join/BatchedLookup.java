package io.ringsql.adapter.execute.join;

import com.google.common.collect.AbstractIterator;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.pipeline.Pipeline;
import io.ringsql.adapter.execute.pipeline.Stage;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An inner, left, semi or anti join that looks up right rows for many left rows at a time. It keeps
 * the left rows' order, unless some match too many rows to hold in memory.
 *
 * @param hashJoin the fallback for such left rows, which joins them to the right side
 */
record BatchedLookup(
    Operator left, LookupCache.Source right, Matching join, UnaryOperator<Operator> hashJoin)
    implements Operator {
  /** Limits the left rows that wait, which would never end if all their keys were cached. */
  private static final long MAX_WAITING_BYTES = 256 << 10;

  @Override
  public BatchCursor open(Execution execution) {
    BatchCursor leftRows = left.open(execution);
    LookupCache cache = new LookupCache(right, join, execution);
    return BatchCursor.concat(new Steps(leftRows, cache, execution))
        .onEnd(cache::forget)
        .onEnd(leftRows::close);
  }

  /** Each step joins the left rows that one lookup serves. */
  private final class Steps extends AbstractIterator<BatchCursor> {
    private final BatchCursor leftRows;
    private final LookupCache cache;
    private final Execution execution;
    private RowBatch waiting = RowBatch.EMPTY;

    Steps(BatchCursor leftRows, LookupCache cache, Execution execution) {
      this.leftRows = leftRows;
      this.cache = cache;
      this.execution = execution;
    }

    @Override
    protected @Nullable BatchCursor computeNext() {
      cache.forgetIfFull();
      gather();
      if (waiting.size() == 0) {
        return endOfData();
      }
      LookupCache.Served served = cache.fetchFor(waiting);
      RowBatch rows = waiting.slice(0, served.rows());
      waiting = waiting.slice(served.rows(), waiting.size());
      if (!served.cached()) {
        return hashJoin.apply(same -> BatchCursor.of(rows)).open(execution);
      }
      Stage probe =
          Stage.of(
              join.isPure(),
              (batch, context) ->
                  new Probe(join, batch, cache.partnersOf(batch), null, context).results(true));
      return Pipeline.of(BatchCursor.of(rows), probe, execution);
    }

    private void gather() {
      List<RowBatch> parts = new ArrayList<>();
      long bytes = 0;
      int missing = cache.missingKeys();
      RowBatch next = waiting.size() > 0 ? waiting : leftRows.next(missing);
      while (next != null) {
        execution.cancellation().check();
        parts.add(next);
        cache.want(next);
        missing = cache.missingKeys();
        bytes += missing > 0 ? HeapSize.ofBatch(next) : 0;
        next = missing > 0 && bytes <= MAX_WAITING_BYTES ? leftRows.next(missing) : null;
      }
      waiting = parts.isEmpty() ? RowBatch.EMPTY : RowBatch.concat(parts);
    }
  }
}
