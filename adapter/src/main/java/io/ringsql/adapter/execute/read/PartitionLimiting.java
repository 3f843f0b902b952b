package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first rows of each partition, where the store could not. Partitions may be interleaved,
 * so it holds a count for each.
 *
 * @param key the fields that hold the partition key
 * @param partitions how many there are at most. It stops reading once so many have all their rows
 */
record PartitionLimiting(Operator input, List<Integer> key, long rowsOfEach, long partitions)
    implements BufferingOperator {
  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    Cursor rows = input.rows(execution);
    return new Cursor() {
      // Java's equality tells 1.0 from 1.00, as a store's partitions do.
      private final Map<List<@Nullable Object>, Long> counts = new HashMap<>();
      private long full;

      @Override
      public @Nullable Object @Nullable [] next() {
        while (full < partitions) {
          @Nullable Object[] row = rows.next();
          if (row == null || takes(row)) {
            return row;
          }
        }
        return null;
      }

      private boolean takes(@Nullable Object[] row) {
        List<@Nullable Object> partition = new ArrayList<>(key.size());
        key.forEach(field -> partition.add(row[field]));
        long number = counts.merge(partition, 1L, Long::sum);
        if (number == 1) {
          memory.reserveEntry(partition);
        }
        if (number == rowsOfEach) {
          full++;
        }
        return number <= rowsOfEach;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }
}
