package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.read.Execution;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * The window functions that partition and order their rows alike, and so share one sort.
 *
 * @param resultColumns the column that each function fills in
 */
record WindowGroup(WindowSpec spec, List<WindowFunction> functions, List<Integer> resultColumns) {
  /** {@code isFixed} says whether a column has the same value in all rows. */
  static WindowGroup compile(WindowSpec spec, IntPredicate isFixed) {
    return new WindowGroup(
        spec,
        spec.calls().stream()
            .map(call -> WindowFunction.compile(call, spec.order(), isFixed))
            .toList(),
        spec.calls().stream().map(WindowSpec.WindowCall::resultColumn).toList());
  }

  List<SortKey> keys() {
    return Stream.concat(spec.partition().stream(), spec.order().stream()).toList();
  }

  /** Fills in the results, in rows that come partition by partition, each in the window's order. */
  BatchCursor fill(BatchCursor sorted, Execution execution) {
    List<Integer> counted =
        spec.calls().stream()
            .filter(
                call ->
                    call.ignoreNulls() && call.aggregate() == null && !call.arguments().isEmpty())
            .map(call -> call.arguments().get(0))
            .distinct()
            .toList();
    // A function reads at the current row and at its frame's ends, each of which can span batches.
    WindowRows rows = new WindowRows(sorted, spec, counted, 4 + 4 * functions.size(), execution);
    return new WindowCursor(this, rows, execution);
  }
}
