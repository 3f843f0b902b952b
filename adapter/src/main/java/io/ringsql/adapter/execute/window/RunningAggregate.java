package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.aggregate.Accumulator;
import io.ringsql.adapter.execute.aggregate.Aggregation;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.read.Execution;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aggregates a frame incrementally while only its end advances, and otherwise from scratch. */
final class RunningAggregate implements WindowFunction.Results {
  private final AggregateSpec call;
  private final Aggregation aggregation;
  private final int[] arguments;
  private final boolean onlyGrows;
  private final WindowFrame.Moving frame;
  private final Partition partition;
  private final Execution execution;
  private final MemoryAccount memory;
  private @Nullable Accumulator accumulator;
  private List<PositionRange> added = List.of();
  private @Nullable Object result;

  RunningAggregate(
      AggregateSpec call,
      Aggregation aggregation,
      int[] arguments,
      WindowFrame frame,
      Partition partition,
      Execution execution) {
    this.call = call;
    this.aggregation = aggregation;
    this.arguments = arguments;
    this.onlyGrows = frame.onlyGrows();
    this.frame = frame.over(partition, execution.zone());
    this.partition = partition;
    this.execution = execution;
    this.memory = new MemoryAccount(execution.memory());
  }

  @Override
  public @Nullable Object current() {
    List<PositionRange> spans = frame.spans();
    if (spans.equals(added)) {
      return result;
    }
    if (added.isEmpty() && isAllOfManyRows(spans)) {
      added = spans;
      result = Aggregation.over(call, partition.read(spans.get(0)), execution);
      memory.reserveValue(result);
      return result;
    } else if (accumulator != null && hasGrownInto(spans)) {
      add(accumulator, new PositionRange(added.get(0).end(), spans.get(0).end()));
    } else {
      memory.releaseAll();
      accumulator = aggregation.start(memory, execution);
      for (PositionRange span : spans) {
        add(accumulator, span);
      }
    }
    added = spans;
    result = accumulator.result();
    return result;
  }

  @Override
  public long firstNeeded() {
    return frame.firstNeeded(onlyGrows);
  }

  private boolean isAllOfManyRows(List<PositionRange> spans) {
    long end = spans.get(0).end();
    return onlyGrows && end > BatchCursor.BATCH_ROWS && !partition.has(end);
  }

  private boolean hasGrownInto(List<PositionRange> spans) {
    return spans.size() == 1
        && spans.get(0).start() == added.get(0).start()
        && spans.get(0).end() >= added.get(0).end();
  }

  private void add(Accumulator to, PositionRange span) {
    for (long position = span.start(); position < span.end(); position++) {
      execution.cancellation().check();
      to.add(partition.row(position, arguments));
    }
  }

  @Override
  public void close() {
    memory.releaseAll();
  }
}
