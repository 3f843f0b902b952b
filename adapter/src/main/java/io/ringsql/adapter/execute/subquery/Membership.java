package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.buffer.TupleSet;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.value.RowKey;
import org.jspecify.annotations.Nullable;

/** Answers IN. The subquery's rows are in memory while they fit, and the rest in a file. */
final class Membership implements Answer {
  private final TupleSet held = new TupleSet();

  /** It has no tuples with nulls. */
  private @Nullable SpilledIndex spilled;

  Membership(Operator rows, Execution execution, MemoryAccount memory) {
    SpillSpace space = SpillSpace.of(execution);
    try {
      RowBuffer.drain(
          rows,
          execution,
          row -> {
            if (spilled == null || TupleSet.hasNull(row)) {
              memory.reserve(held.add(row));
              spilled =
                  spilled == null && !space.mayHold(memory, 0)
                      ? new SpilledIndex(execution)
                      : spilled;
            } else if (!held.has(row)) {
              spilled.add(RowKey.ofRow(row), row);
            }
          });
      if (spilled != null) {
        spilled.finish();
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  @Override
  public @Nullable Object to(@Nullable Object[] compared) {
    Boolean answer = held.contains(compared);
    boolean partial = spilled != null && TupleSet.hasNull(compared);
    if (spilled == null || Boolean.TRUE.equals(answer) || (partial && answer == null)) {
      return answer;
    }
    try (Cursor members = partial ? spilled.all() : spilled.candidates(RowKey.ofRow(compared))) {
      if (members.filter(member -> TupleSet.mayEqual(member, compared)).next() == null) {
        return answer;
      }
    }
    return partial ? null : true;
  }

  @Override
  public void close() {
    if (spilled != null) {
      spilled.close();
    }
  }
}
