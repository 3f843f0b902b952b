package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.buffer.RowOrder;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.read.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The window functions that partition and order their rows alike, and so share one sort. */
final class WindowGroup {
  /** The sorted copy of the list of rows, and the arrays of positions for one partition. */
  static final int WORKING_BYTES_PER_ROW = HeapSize.LIST_SLOT + 4 * Integer.BYTES;

  private final RowOrder byPartition;
  private final RowOrder withinPartition;
  private final RowOrder byBoth;
  private final List<Call> calls = new ArrayList<>();

  private record Call(WindowFunction function, int resultColumn) {}

  WindowGroup(WindowSpec window) {
    this.byPartition = new RowOrder(window.partition());
    this.withinPartition = new RowOrder(window.order());
    this.byBoth =
        new RowOrder(Stream.concat(window.partition().stream(), window.order().stream()).toList());
    window
        .calls()
        .forEach(
            call ->
                calls.add(
                    new Call(WindowFunction.compile(call, window.order()), call.resultColumn())));
  }

  void fill(List<@Nullable Object[]> rows, Execution execution, MemoryAccount memory) {
    List<@Nullable Object[]> sorted = new ArrayList<>(rows);
    byBoth.sort(sorted, execution.cancellation());
    int start = 0;
    for (int end = 1; end <= sorted.size(); end++) {
      if (end == sorted.size() || byPartition.compare(sorted.get(start), sorted.get(end)) != 0) {
        Partition partition =
            new Partition(sorted.subList(start, end), withinPartition, execution.zone());
        calls.forEach(call -> fill(call, partition, execution, memory));
        start = end;
      }
    }
  }

  private static void fill(
      Call call, Partition partition, Execution execution, MemoryAccount memory) {
    try (WindowFunction.Results results = call.function().over(partition, execution)) {

      for (int position = 0; position < partition.size(); position++) {
        execution.cancellation().check();
        Object value = results.at(position);
        // An object shared with the previous row takes no extra memory.
        if (position == 0 || value != partition.row(position - 1)[call.resultColumn()]) {
          memory.reserve(HeapSize.of(value));
        }
        partition.row(position)[call.resultColumn()] = value;
      }
    }
  }
}
