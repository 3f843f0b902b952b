package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.kernel.LogicKernels;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;

/** FILTER (WHERE ...), whose condition is a column of the input. */
final class FilteredAggregator extends ForwardingAggregator {
  private final int conditionColumn;

  FilteredAggregator(GroupAggregator function, int conditionColumn) {
    super(function);
    this.conditionColumn = conditionColumn;
  }

  @Override
  public void add(int[] groups, RowBatch rows) {
    int[] passing = LogicKernels.truePositions(rows.column(conditionColumn));
    if (passing.length > 0) {
      function.add(Positions.select(groups, passing), rows.select(passing));
    }
  }
}
