package io.ringsql.adapter.execute.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.hash.BoundedKeys;
import io.ringsql.adapter.execute.hash.HashPartitions;
import io.ringsql.adapter.execute.hash.KeyTable;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillFile;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each row of {@code right} with at most one equal row of {@code left}, and returns either
 * the paired rows of {@code left} or the others.
 *
 * @param depth how many passes these rows have been left over from
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Pairing(Operator left, Operator right, int[] columns, boolean keepsPaired, int depth)
    implements Operator {
  @Override
  public BatchCursor open(Execution execution) {
    Pass pass = new Pass(execution);
    try {
      right.open(execution).drain(execution, pass::count);
      BatchCursor rows =
          keepsPaired && pass.keys.size() == 0 ? BatchCursor.EMPTY : left.open(execution);
      return rows.flatMap(pass::pairOff).followedBy(pass::leftOver).onEnd(pass::close);
    } catch (RuntimeException | Error e) {
      pass.close();
      throw e;
    }
  }

  private final class Pass {
    private final Execution execution;
    private final SpillSpace space;
    private final BoundedKeys keys;
    private long[] unpaired = {};
    private @Nullable HashPartitions leftOverflow;

    Pass(Execution execution) {
      this.execution = execution;
      this.space = SpillSpace.of(execution);
      this.keys =
          new BoundedKeys(
              columns, 2 * Long.BYTES, new MemoryAccount(execution.memory()), space, depth);
    }

    void count(RowBatch rightRows) {
      int[] numbers = keys.add(rightRows).numbers();
      unpaired = Longs.ensureCapacity(unpaired, keys.size(), keys.size());
      for (int number : numbers) {
        unpaired[number]++;
      }
      if (keys.overflow() != null && leftOverflow == null) {
        leftOverflow = new HashPartitions(space, depth);
      }
    }

    BatchCursor pairOff(RowBatch leftRows) {
      execution.cancellation().check();
      BoundedKeys.Held held = keys.find(leftRows, leftOverflow);
      int[] numbers = held.numbers();
      IntPredicate isKept =
          i -> keepsPaired == (numbers[i] != KeyTable.ABSENT && unpaired[numbers[i]]-- > 0);
      return BatchCursor.of(held.rows().select(Positions.where(numbers.length, isKept)));
    }

    BatchCursor leftOver() {
      keys.release();
      unpaired = new long[0];
      if (leftOverflow == null) {
        return BatchCursor.EMPTY;
      }
      List<SpillFile> lefts = leftOverflow.files();
      List<SpillFile> rights = requireNonNull(keys.overflow()).files();
      return BatchCursor.concat(
          IntStream.range(0, lefts.size())
              .filter(i -> lefts.get(i).rows() > 0)
              .mapToObj(
                  i ->
                      new Pairing(
                              same -> lefts.get(i).read(),
                              same -> rights.get(i).read(),
                              columns,
                              keepsPaired,
                              depth + 1)
                          .open(execution))
              .iterator());
    }

    void close() {
      keys.close();
      if (leftOverflow != null) {
        leftOverflow.close();
      }
    }
  }
}
