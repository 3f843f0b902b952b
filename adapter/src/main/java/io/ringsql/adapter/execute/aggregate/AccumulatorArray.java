package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs any function, with an {@link Accumulator} for each group. */
final class AccumulatorArray implements GroupAggregator {
  private final AggregateSpec call;
  private final Aggregation function;
  private final MemoryAccount memory;
  private final Execution execution;
  private @Nullable Accumulator[] accumulators = {};

  AccumulatorArray(
      AggregateSpec call, Aggregation function, MemoryAccount memory, Execution execution) {
    this.call = call;
    this.function = function;
    this.memory = memory;
    this.execution = execution;
  }

  @Override
  public int bytesForGroup() {
    return Integer.BYTES;
  }

  @Override
  public void grow(int groups) {
    accumulators = Arrays.copyOf(accumulators, groups);
  }

  @Override
  public void add(int[] groups, RowBatch rows) {
    RowBatch narrow = rows.holdsRows() ? rows : call.narrow(rows);
    LongVector doubles =
        !rows.holdsRows()
                && of(groups[0]) instanceof FloatSum
                && narrow.column(call.arguments().get(0)) instanceof LongVector longs
            ? longs
            : null;
    for (int i = 0; i < groups.length; i++) {
      if (doubles == null) {
        execution.cancellation().check();
        of(groups[i]).add(narrow.row(i));
      } else if (!doubles.isNull(i)) {
        ((FloatSum) of(groups[i])).add(Double.longBitsToDouble(doubles.values()[i]));
      }
    }
  }

  private Accumulator of(int group) {
    Accumulator accumulator = accumulators[group];
    if (accumulator == null) {
      accumulator = function.start(memory, execution);
      accumulators[group] = accumulator;
    }
    return accumulator;
  }

  @Override
  public ColumnVector results(int from, int to) {
    VectorBuilder results = new VectorBuilder(to - from);
    for (int group = from; group < to; group++) {
      results.add(of(group).result());
    }
    return results.build();
  }
}
