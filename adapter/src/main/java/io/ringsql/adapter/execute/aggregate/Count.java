package io.ringsql.adapter.execute.aggregate;

import org.jspecify.annotations.Nullable;

/** Counts the rows in which no argument is null. */
final class Count implements MergingAccumulator {
  private final int[] arguments;
  private long count;

  Count(int[] arguments) {
    this.arguments = arguments;
  }

  @Override
  public void add(@Nullable Object[] row) {
    for (int column : arguments) {
      if (row[column] == null) {
        return;
      }
    }
    count++;
  }

  @Override
  public void merge(MergingAccumulator later) {
    count += ((Count) later).count;
  }

  @Override
  public Object result() {
    return count;
  }
}
