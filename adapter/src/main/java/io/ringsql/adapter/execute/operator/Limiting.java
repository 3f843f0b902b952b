package io.ringsql.adapter.execute.operator;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.RowLimit;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.vector.RowBatch;
import org.jspecify.annotations.Nullable;

/** Skips and limits the rows of its input, which it reads no further than it must. */
record Limiting(Operator input, RowLimit limit) implements Operator {
  @Override
  public BatchCursor open(Execution execution) {
    long skipped = limit.offset(execution);
    long wanted = limit.fetch(execution);
    return wanted == 0
        ? BatchCursor.EMPTY
        : new Limited(input.open(execution), skipped, wanted, execution.cancellation());
  }

  private static final class Limited implements BatchCursor {
    private final BatchCursor input;
    private final Cancellation cancellation;
    private long toSkip;
    private long remaining;

    Limited(BatchCursor input, long toSkip, long remaining, Cancellation cancellation) {
      this.input = input;
      this.toSkip = toSkip;
      this.remaining = remaining;
      this.cancellation = cancellation;
    }

    @Override
    public @Nullable RowBatch next(int wanted) {
      while (remaining > 0) {
        cancellation.check();
        RowBatch batch =
            input.next(
                Ints.saturatedCast(LongMath.saturatedAdd(toSkip, Math.min(wanted, remaining))));
        if (batch == null) {
          close();
          break;
        }
        int from = (int) Math.min(toSkip, batch.size());
        int count = (int) Math.min(remaining, batch.size() - from);
        toSkip -= from;
        remaining -= count;
        if (remaining == 0) {
          close();
        }
        if (count > 0) {
          return batch.slice(from, from + count);
        }
      }
      return null;
    }

    @Override
    public void close() {
      remaining = 0;
      input.close();
    }
  }
}
