package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.read.ReadChain;
import io.ringsql.adapter.execute.read.RowSequence;
import io.ringsql.adapter.execute.sort.BatchSorter;
import io.ringsql.adapter.execute.sort.Sorting;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A sort of the results of windows over one read. If they are in order already, it passes them on,
 * so that a LIMIT above it ends the read.
 *
 * @param isPure whether what lies between may see the rows in any order
 */
record SortOverWindows(Sorting sorting, ReadChain stored, boolean isPure) implements Operator {
  /** Returns {@code sorting} itself if {@code input} is not such windows. */
  static Operator of(Sorting sorting, PlanNode input, Predicate<Scalar> isPure) {
    ReadChain stored = ReadChain.under(input);
    if (stored == null || stored.steps().stream().noneMatch(PlanNode.Window.class::isInstance)) {
      return sorting;
    }
    return new SortOverWindows(
        sorting,
        stored,
        stored.steps().stream().flatMap(SortOverWindows::scalars).allMatch(isPure));
  }

  private static Stream<Scalar> scalars(PlanNode step) {
    if (step instanceof PlanNode.Project project) {
      return project.columns().stream();
    }
    return step instanceof PlanNode.Filter filter ? Stream.of(filter.condition()) : Stream.empty();
  }

  @Override
  public BatchCursor open(Execution execution) {
    List<SortKey> keys = sorting.keys();
    RowSequence sequence = stored.sequenceIn(execution);
    long limit = sorting.limit().applyAsLong(execution);
    if (sequence == null || limit == 0 || !sequence.trySorting(keys, isPure)) {
      return sorting.open(execution);
    }
    return RowSequence.withFirstRow(
        sorting.input().open(execution),
        (rows, first) ->
            sequence.isSorted(keys, first) ? rows : BatchSorter.sort(rows, keys, limit, execution));
  }
}
