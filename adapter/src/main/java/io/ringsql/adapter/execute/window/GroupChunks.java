package io.ringsql.adapter.execute.window;

import com.google.common.collect.AbstractIterator;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.sort.BatchOrder;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.storage.vector.RowBatch;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts rows, of which those with equal keys come together, into chunks of whole groups. A chunk
 * ends with the last group that a batch completes. Each must be read to its end before the next.
 */
final class GroupChunks extends AbstractIterator<BatchCursor> {
  private final BatchCursor input;
  private final BatchOrder byGroup;

  /** The start of the next chunk, or null once the input has ended. */
  private @Nullable RowBatch carried = RowBatch.EMPTY;

  GroupChunks(BatchCursor input, List<SortKey> keys) {
    this.input = input;
    this.byGroup = new BatchOrder(keys);
  }

  @Override
  protected @Nullable BatchCursor computeNext() {
    if (carried == null) {
      return endOfData();
    }
    RowBatch first = carried;
    carried = null;
    return BatchCursor.of(first).followedBy(() -> new Rest(first));
  }

  private final class Rest implements BatchCursor {
    private RowBatch previous;
    private boolean ended;

    Rest(RowBatch previous) {
      this.previous = previous;
    }

    @Override
    public @Nullable RowBatch next(int wanted) {
      RowBatch batch = ended ? null : input.next(wanted);
      if (batch == null) {
        return null;
      }
      int last = batch.size() - 1;
      IntBinaryOperator order = byGroup.between(batch, batch);
      int cut = last;
      while (cut > 0 && order.applyAsInt(cut - 1, last) == 0) {
        cut--;
      }
      ended =
          cut > 0
              || (previous.size() > 0
                  && byGroup.between(previous, batch).applyAsInt(previous.size() - 1, 0) != 0);
      previous = batch;
      if (!ended) {
        return batch;
      }
      carried = batch.slice(cut, batch.size());
      return cut == 0 ? null : batch.slice(0, cut);
    }

    @Override
    public void close() {
      ended = true;
    }
  }
}
