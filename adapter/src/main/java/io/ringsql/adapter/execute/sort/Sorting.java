package io.ringsql.adapter.execute.sort;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * A stable sort.
 *
 * @param limit gives the number of rows to return at each opening, or {@link RowLimit#UNLIMITED}
 */
public record Sorting(Operator input, List<SortKey> keys, ToLongFunction<Execution> limit)
    implements Operator {
  @Override
  public BatchCursor open(Execution execution) {
    long wanted = limit.applyAsLong(execution);
    return wanted == 0
        ? BatchCursor.EMPTY
        : BatchSorter.sort(input.open(execution), keys, wanted, execution);
  }
}
