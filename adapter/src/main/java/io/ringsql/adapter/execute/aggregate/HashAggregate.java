package io.ringsql.adapter.execute.aggregate;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.read.Execution;
import java.util.ArrayList;
import java.util.List;

/** GROUP BY, for all grouping sets in one pass. */
public final class HashAggregate implements Operator {
  private final Operator input;
  private final List<GroupingSet> sets;

  public HashAggregate(PlanNode.Aggregate aggregate, Operator input) {
    // DISTINCT is applied to whole batches, except within WITHIN DISTINCT, which must come first.
    List<Aggregation> byRow =
        aggregate.calls().stream()
            .map(
                call ->
                    call.distinctKeys() == null
                        ? Aggregation.ofAllValues(call)
                        : Aggregation.compile(call))
            .toList();
    this.input = input;
    this.sets =
        aggregate.sets().stream().map(set -> new GroupingSet(aggregate, set, byRow)).toList();
  }

  @Override
  public BatchCursor open(Execution execution) {
    List<ParallelGroups> groups = new ArrayList<>(sets.size());
    Runnable release = () -> groups.forEach(ParallelGroups::close);
    try {
      sets.forEach(set -> groups.add(new ParallelGroups(set, execution)));
      input.open(execution).drain(execution, batch -> groups.forEach(each -> each.add(batch)));
    } catch (RuntimeException | Error e) {
      release.run();
      throw e;
    }
    return BatchCursor.concat(Iterators.transform(groups.iterator(), ParallelGroups::results))
        .onEnd(release);
  }
}
