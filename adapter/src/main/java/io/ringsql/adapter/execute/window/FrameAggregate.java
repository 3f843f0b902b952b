package io.ringsql.adapter.execute.window;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.aggregate.Aggregation;
import io.ringsql.adapter.execute.aggregate.MergingAccumulator;
import io.ringsql.adapter.execute.buffer.MemoryAccount;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** An aggregate function over each row's frame. */
final class FrameAggregate implements WindowFunction {
  private final WindowFrame frame;
  private final Aggregation aggregation;
  private final Aggregation withoutDistinct;
  private final int @Nullable [] distinctColumns;
  private final boolean usesTree;

  FrameAggregate(RexOver over, List<Integer> arguments, Columns columns) {
    boolean approximate = over.getAggOperator().equals(SqlStdOperatorTable.APPROX_COUNT_DISTINCT);
    boolean distinct = over.isDistinct() || approximate;
    AggregateCall call =
        AggregateCall.create(
            over.getParserPosition(),
            over.getAggOperator(),
            distinct,
            approximate,
            over.ignoreNulls(),
            List.of(),
            arguments,
            -1,
            null,
            RelCollations.EMPTY,
            over.getType(),
            null);
    this.frame = new WindowFrame(over.getWindow(), columns);
    this.aggregation = Aggregation.compile(call, columns.expressions());
    this.withoutDistinct = Aggregation.compile(call.withDistinct(false), columns.expressions());
    this.distinctColumns = call.isDistinct() ? Ints.toArray(arguments) : null;
    this.usesTree = !frame.onlyGrows() && !(call.isDistinct() && frame.excludesRows());
  }

  @Override
  public Results over(Partition partition, Execution execution) {
    return usesTree && merges(execution)
        ? new SegmentTree(withoutDistinct, distinctColumns, frame, partition, execution)
        : new RunningAggregate(aggregation, frame, partition, execution);
  }

  private boolean merges(Execution execution) {
    try (MemoryAccount memory = new MemoryAccount(execution.memory())) {
      return withoutDistinct.start(memory, execution) instanceof MergingAccumulator;
    }
  }
}
