package io.ringsql.adapter.execute.aggregate;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.type.value.RowKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One way in which an aggregate groups its rows, and the result rows that it gives. */
final class GroupingSet {
  private final int[] keyColumns;
  private final int[] keyPositions;
  private final int[] resultPositions;

  /** A result row with only the values of GROUPING and GROUP_ID filled in. */
  private final @Nullable Object[] template;

  GroupingSet(PlanNode.Aggregate.Grouping set, List<Integer> resultColumns) {
    this.keyColumns = Ints.toArray(set.keyColumns());
    this.keyPositions = Ints.toArray(set.keyPositions());
    this.resultPositions = Ints.toArray(resultColumns);
    this.template = set.template().toArray();
  }

  boolean isGrandTotal() {
    return keyColumns.length == 0;
  }

  Object key(@Nullable Object[] row) {
    return RowKey.ofColumns(row, keyColumns);
  }

  /** Returns the result row of the group that {@code row} is in, without the aggregates. */
  @Nullable Object[] startResult(@Nullable Object[] row) {
    @Nullable Object[] result = template.clone();
    for (int i = 0; i < keyColumns.length; i++) {
      result[keyPositions[i]] = row[keyColumns[i]];
    }
    return result;
  }

  void finishResult(@Nullable Object[] result, Accumulator[] accumulators) {
    for (int i = 0; i < accumulators.length; i++) {
      result[resultPositions[i]] = accumulators[i].result();
    }
  }
}
