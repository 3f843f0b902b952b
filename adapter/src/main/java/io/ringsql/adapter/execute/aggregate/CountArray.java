package io.ringsql.adapter.execute.aggregate;

import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.Arrays;
import java.util.List;

/** Counts, for each group, the rows in which no argument is null. */
final class CountArray implements GroupAggregator {
  private final List<Integer> arguments;
  private long[] counts = {};

  CountArray(List<Integer> arguments) {
    this.arguments = arguments;
  }

  @Override
  public int bytesForGroup() {
    return Long.BYTES;
  }

  @Override
  public void grow(int groups) {
    counts = Arrays.copyOf(counts, groups);
  }

  @Override
  public void add(int[] groups, RowBatch rows) {
    int[] counted = groups;
    RowBatch left = rows;
    for (int argument : arguments) {
      ColumnVector values = left.column(argument);
      if (!(values instanceof LongVector longs) || longs.nulls() != null) {
        int[] present = Positions.where(values.size(), i -> !values.isNull(i));
        counted = Positions.select(counted, present);
        left = left.select(present);
      }
    }
    for (int group : counted) {
      counts[group]++;
    }
  }

  @Override
  public ColumnVector results(int from, int to) {
    return new LongVector(LongForm.BIGINT, Arrays.copyOfRange(counts, from, to), null);
  }
}
