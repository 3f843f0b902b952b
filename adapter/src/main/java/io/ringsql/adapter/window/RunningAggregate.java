package io.ringsql.adapter.window;

import io.ringsql.adapter.aggregate.Accumulator;
import io.ringsql.adapter.aggregate.Aggregation;
import io.ringsql.adapter.buffer.MemoryAccount;
import io.ringsql.adapter.runtime.Execution;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the rows by which a frame has grown. If it has changed in any other way, starts afresh. */
final class RunningAggregate implements WindowFunction.Results {
  private final Aggregation aggregation;
  private final Frame frame;
  private final Partition partition;
  private final Execution execution;
  private final MemoryAccount memory;
  private @Nullable Accumulator accumulator;
  private List<Span> added = List.of();
  private @Nullable Object result;

  RunningAggregate(Aggregation aggregation, Frame frame, Partition partition, Execution execution) {
    this.aggregation = aggregation;
    this.frame = frame;
    this.partition = partition;
    this.execution = execution;
    this.memory = new MemoryAccount(execution.memory());
  }

  @Override
  public @Nullable Object at(int position) {
    List<Span> spans = frame.spans(partition, position);
    if (spans.equals(added)) {
      return result;
    }
    if (accumulator != null && hasGrownInto(spans)) {
      add(accumulator, new Span(added.get(0).end(), spans.get(0).end()));
    } else {
      memory.releaseAll();
      accumulator = aggregation.start(memory, execution);
      for (Span span : spans) {
        add(accumulator, span);
      }
    }
    added = spans;
    result = accumulator.result();
    return result;
  }

  private boolean hasGrownInto(List<Span> spans) {
    return spans.size() == 1
        && spans.get(0).start() == added.get(0).start()
        && spans.get(0).end() >= added.get(0).end();
  }

  private void add(Accumulator to, Span span) {
    for (int position = span.start(); position < span.end(); position++) {
      execution.cancellation().check();
      to.add(partition.row(position));
    }
  }

  @Override
  public void close() {
    memory.releaseAll();
  }
}
