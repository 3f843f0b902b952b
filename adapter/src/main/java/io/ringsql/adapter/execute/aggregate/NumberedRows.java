package io.ringsql.adapter.execute.aggregate;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.Arrays;

/** Rows with their group's number in front, for an aggregator that deals with them later. */
final class NumberedRows {
  private NumberedRows() {}

  static RowBatch of(int[] groups, RowBatch rows) {
    long[] numbers = new long[groups.length];
    Arrays.setAll(numbers, i -> groups[i]);
    return RowBatch.of(numbers.length, new LongVector(LongForm.INT, numbers, null)).beside(rows);
  }

  static int[] groups(RowBatch numbered) {
    ColumnVector column = numbered.column(0);
    int[] groups = new int[numbered.size()];
    Arrays.setAll(
        groups,
        i ->
            column instanceof LongVector longs
                ? (int) longs.values()[i]
                : (Integer) requireNonNull(column.get(i)));
    return groups;
  }

  static RowBatch rows(RowBatch numbered) {
    return numbered.project(Positions.range(1, numbered.width()));
  }
}
