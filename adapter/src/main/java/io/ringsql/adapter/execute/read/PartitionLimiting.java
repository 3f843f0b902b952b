package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.sort.SortingSink;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.read.Execution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first rows of each partition, where the store could not. Partitions may be interleaved,
 * so it holds a count for each. Once memory is short, the rows of further partitions wait in a sort
 * by their key's hash, which brings them together.
 *
 * @param key the fields that hold the partition key
 * @param partitions how many there are at most. It stops reading once so many have all their rows
 */
record PartitionLimiting(Operator input, List<Integer> key, long rowsOfEach, long partitions)
    implements BufferingOperator {
  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    return new FirstRows(execution, memory);
  }

  private final class FirstRows implements Cursor {
    private final Execution execution;
    private final MemoryAccount memory;
    private final SpillSpace space;

    // Java's equality tells 1.0 from 1.00, as a store's partitions do.
    private Map<List<@Nullable Object>, Long> counts = new HashMap<>();

    private Cursor rows;
    private long full;
    private @Nullable SortingSink waiting;
    private boolean inputEnded;
    private int hash;

    FirstRows(Execution execution, MemoryAccount memory) {
      this.execution = execution;
      this.memory = memory;
      this.space = SpillSpace.of(execution);
      this.rows = input.rows(execution);
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      while (full < partitions) {
        @Nullable Object[] row = rows.next();
        if (row == null && waiting != null && !inputEnded) {
          inputEnded = true;
          rows.close();
          rows = waiting.sorted().rows().map(hashed -> Arrays.copyOf(hashed, hashed.length - 1));
        } else if (row == null || takes(row)) {
          return row;
        }
      }
      return null;
    }

    private boolean takes(@Nullable Object[] row) {
      List<@Nullable Object> partition = new ArrayList<>(key.size());
      key.forEach(field -> partition.add(row[field]));
      if (inputEnded && partition.hashCode() != hash) {
        hash = partition.hashCode();
        counts = new HashMap<>();
        memory.reserve(-memory.used());
      }
      if (!counts.containsKey(partition)) {
        long bytes = HeapSize.MAP_ENTRY + HeapSize.of(partition);
        if (!inputEnded
            && (waiting != null || !(counts.isEmpty() || space.mayHold(memory, bytes)))) {
          putOff(row, partition.hashCode());
          return false;
        }
        memory.reserve(bytes);
      }
      long number = counts.merge(partition, 1L, Long::sum);
      if (number == rowsOfEach) {
        full++;
      }
      return number <= rowsOfEach;
    }

    private void putOff(@Nullable Object[] row, int keyHash) {
      if (waiting == null) {
        waiting = new SortingSink(List.of(SortingSink.byNumber(row.length)), execution);
      }
      @Nullable Object[] hashed = Arrays.copyOf(row, row.length + 1);
      hashed[row.length] = keyHash;
      waiting.add(hashed);
    }

    @Override
    public void close() {
      rows.close();
      if (waiting != null) {
        waiting.close();
      }
    }
  }
}
