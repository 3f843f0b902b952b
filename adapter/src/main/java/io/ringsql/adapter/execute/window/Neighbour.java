package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.read.Execution;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * LAG or LEAD: the value some rows away, or a default if the partition ends sooner.
 *
 * @param fixedOffset whether all rows look equally far
 */
record Neighbour(WindowSpec.WindowCall call, boolean fixedOffset) implements WindowFunction {
  @Override
  public Results over(Partition partition, Execution execution) {
    List<Integer> arguments = call.arguments();
    int direction = call.kind() == WindowSpec.Kind.LEAD ? 1 : -1;
    CandidateValues candidates =
        new CandidateValues(partition, arguments.get(0), call.ignoreNulls());
    return new Results() {
      private long distance;

      @Override
      public @Nullable Object current() {
        Object offset =
            arguments.size() > 1 ? partition.value(arguments.get(1)) : Integer.valueOf(1);
        if (offset == null) {
          return null;
        }
        distance = direction * Counts.of(offset);
        if (distance == 0) {
          return partition.value(arguments.get(0));
        }
        long position = partition.position();
        long index =
            distance < 0
                ? candidates.countBefore(position) + distance
                : candidates.countBefore(position + 1) + distance - 1;
        Object absent = arguments.size() > 2 ? partition.value(arguments.get(2)) : null;
        return index < 0 ? absent : candidates.get(index, absent);
      }

      @Override
      public long firstNeeded() {
        if (!fixedOffset) {
          return 0;
        }
        return distance < 0 ? candidates.position() : partition.position();
      }
    };
  }
}
