package io.ringsql.adapter.execute.window;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.read.Execution;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A compiled call with an OVER clause. */
@FunctionalInterface
interface WindowFunction {
  /** Starts on a partition whose first row is current. */
  Results over(Partition partition, Execution execution);

  /** A function's values in one partition, which are asked for at each row in turn. */
  @FunctionalInterface
  interface Results extends AutoCloseable {
    @Nullable Object current();

    /** Returns the first position that may yet be read, if that is before the current one. */
    default long firstNeeded() {
      return Long.MAX_VALUE;
    }

    @Override
    default void close() {}
  }

  /** {@code isFixed} says whether a column has the same value in all rows. */
  static WindowFunction compile(
      WindowSpec.WindowCall call, List<SortKey> order, IntPredicate isFixed) {
    List<Integer> arguments = call.arguments();
    boolean fixedCount = arguments.size() < 2 || isFixed.test(arguments.get(1));
    return switch (call.kind()) {
      case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE ->
          new Ranking(call.kind(), arguments, call.resultDomain().javaClass());
      case LAG, LEAD -> new Neighbour(call, fixedCount);
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE ->
          new FrameValue(
              call, new WindowFrame(requireNonNull(call.frame()), order, isFixed), fixedCount);
      case AGGREGATE ->
          new FrameAggregate(
              requireNonNull(call.aggregate()),
              new WindowFrame(requireNonNull(call.frame()), order, isFixed));
    };
  }
}
