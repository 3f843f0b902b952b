package io.ringsql.adapter.execute.window;

import org.jspecify.annotations.Nullable;

/** The values of one column that a function chooses among: all, or only the non-null ones. */
final class CandidateValues {
  private final Partition partition;
  private final int column;
  private final boolean ignoreNulls;

  // What was found last. Its row need not be kept.
  private long index = -1;
  private long position;
  private @Nullable Object value;

  CandidateValues(Partition partition, int column, boolean ignoreNulls) {
    this.partition = partition;
    this.column = column;
    this.ignoreNulls = ignoreNulls;
  }

  /** Returns how many values precede a row position, which is also the next value's index. */
  long countBefore(long row) {
    return ignoreNulls ? partition.valuesBefore(row, column) : row;
  }

  /** Returns the value that has an index, or {@code absent} if there are too few. */
  @Nullable Object get(long wanted, @Nullable Object absent) {
    if (wanted != index) {
      position =
          ignoreNulls ? partition.search(position, row -> countBefore(row + 1) > wanted) : wanted;
      if (!partition.has(position)) {
        return absent;
      }
      index = wanted;
      value = partition.value(position, column);
    }
    return value;
  }

  /** Returns the position that was looked at last. */
  long position() {
    return position;
  }
}
