package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.hash.DistinctRows;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;
import java.util.stream.IntStream;

/** DISTINCT: gives the function only each group's first row with each combination of arguments. */
final class DistinctAggregator extends ForwardingAggregator {
  private final AggregateSpec call;
  private final Execution execution;
  private final DistinctRows distinct;

  DistinctAggregator(GroupAggregator function, AggregateSpec call, Execution execution) {
    super(function);
    this.call = call;
    this.execution = execution;
    IntStream arguments = call.arguments().stream().mapToInt(column -> column + 1);
    this.distinct =
        new DistinctRows(IntStream.concat(IntStream.of(0), arguments).toArray(), execution);
  }

  @Override
  public void add(int[] groups, RowBatch rows) {
    pass(distinct.firstIn(NumberedRows.of(groups, call.narrow(rows))));
  }

  private void pass(RowBatch numbered) {
    if (numbered.size() > 0) {
      function.add(NumberedRows.groups(numbered), NumberedRows.rows(numbered));
    }
  }

  @Override
  public void finish() {
    distinct.rest().drain(execution, this::pass);
    super.finish();
  }

  @Override
  public void close() {
    distinct.close();
    super.close();
  }
}
