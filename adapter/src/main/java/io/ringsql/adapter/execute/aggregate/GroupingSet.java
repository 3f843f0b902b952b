package io.ringsql.adapter.execute.aggregate;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.ConstantVector;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One way in which an aggregate groups its rows, with its calls, and the result rows that it gives.
 */
final class GroupingSet {
  private final PlanNode.Aggregate plan;
  private final PlanNode.Aggregate.Grouping set;
  private final List<Aggregation> byRow;

  /** {@code byRow} has each call of the plan, compiled. */
  GroupingSet(PlanNode.Aggregate plan, PlanNode.Aggregate.Grouping set, List<Aggregation> byRow) {
    this.plan = plan;
    this.set = set;
    this.byRow = byRow;
  }

  int[] keyColumns() {
    return Ints.toArray(set.keyColumns());
  }

  List<GroupAggregator> start(MemoryAccount memory, Execution execution) {
    List<GroupAggregator> aggregators = new ArrayList<>(byRow.size());
    for (int i = 0; i < byRow.size(); i++) {
      aggregators.add(
          GroupAggregator.start(
              plan.calls().get(i), byRow.get(i), !set.keyColumns().isEmpty(), memory, execution));
    }
    return aggregators;
  }

  /**
   * Returns the result rows of the groups that have these keys, and are numbered from {@code
   * first}.
   */
  RowBatch results(RowBatch keys, int first, List<GroupAggregator> aggregators) {
    ColumnVector[] columns = new ColumnVector[set.template().size()];
    Arrays.setAll(columns, i -> new ConstantVector(set.template().get(i), keys.size()));
    for (int i = 0; i < keys.width(); i++) {
      columns[set.keyPositions().get(i)] = keys.column(i);
    }
    for (int i = 0; i < aggregators.size(); i++) {
      columns[plan.resultColumns().get(i)] = aggregators.get(i).results(first, first + keys.size());
    }
    return RowBatch.of(keys.size(), columns);
  }
}
