package io.ringsql.adapter.execute.window;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.aggregate.Aggregation;
import io.ringsql.adapter.execute.aggregate.MergingAccumulator;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.read.Execution;

/** An aggregate function over each row's frame. */
final class FrameAggregate implements WindowFunction {
  private final AggregateSpec call;
  private final WindowFrame frame;
  private final Aggregation aggregation;
  private final Aggregation withoutDistinct;
  private final int[] arguments;

  private final boolean usesTree;

  FrameAggregate(AggregateSpec call, WindowFrame frame) {
    this.call = call;
    this.frame = frame;
    this.aggregation = Aggregation.compile(call);
    this.withoutDistinct = Aggregation.ofAllValues(call);
    this.arguments = Ints.toArray(call.arguments());

    this.usesTree = !frame.onlyGrows() && !(call.distinct() && frame.excludesRows());
  }

  @Override
  public Results over(Partition partition, Execution execution) {
    return usesTree && merges(execution)
        ? new SegmentTree(withoutDistinct, arguments, call.distinct(), frame, partition, execution)
        : new RunningAggregate(call, aggregation, arguments, frame, partition, execution);
  }

  private boolean merges(Execution execution) {
    try (MemoryAccount memory = new MemoryAccount(execution.memory())) {
      return withoutDistinct.start(memory, execution) instanceof MergingAccumulator;
    }
  }
}
