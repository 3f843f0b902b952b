package io.ringsql.adapter.execute.operator;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.KeySet;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.RowKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** UNION, INTERSECT and EXCEPT, over inputs that have the same column types. */
final class SetOperations {
  private SetOperations() {}

  static Operator compile(PlanNode.SetOperation setOp, List<Operator> inputs) {
    if (setOp.kind() == PlanNode.SetOperation.Kind.UNION) {
      Operator all =
          execution ->
              BatchCursor.concat(
                  Iterators.transform(inputs.iterator(), input -> input.open(execution)));
      return setOp.all() ? all : distinct(all);
    }
    // Remove duplicates first: in EXCEPT, a right row cancels only one copy of a left row.
    Operator result = setOp.all() ? inputs.get(0) : distinct(inputs.get(0));
    for (Operator other : inputs.subList(1, inputs.size())) {
      result = pairOff(result, other, setOp.kind() == PlanNode.SetOperation.Kind.INTERSECT);
    }
    return result;
  }

  /** Passes on the first of each set of equal rows, as soon as it arrives. */
  static BufferingOperator distinct(Operator input) {
    return (execution, memory) -> {
      KeySet seen = new KeySet(memory);
      return input.rows(execution).filter(row -> seen.add(RowKey.ofRow(row)));
    };
  }

  /**
   * Pairs each row of {@code right} with at most one equal row of {@code left}, and returns either
   * the paired rows of {@code left} or the others.
   */
  private static BufferingOperator pairOff(Operator left, Operator right, boolean keepPaired) {
    return (execution, memory) -> {
      Map<Object, Occurrences> unpaired = new HashMap<>();
      RowBuffer.drain(
          right,
          execution,
          row ->
              unpaired.computeIfAbsent(RowKey.ofRow(row), key -> new Occurrences(key, memory))
                  .count++);
      if (keepPaired && unpaired.isEmpty()) {
        return Cursor.of(List.of());
      }
      Expression isKept =
          (row, unused) -> {
            Occurrences occurrences = unpaired.get(RowKey.ofRow(row));
            return keepPaired == (occurrences != null && occurrences.count-- > 0);
          };
      return left.rows(execution).filter(row -> isKept.holds(row, execution));
    };
  }

  private static final class Occurrences {
    private static final int BYTES = 24;

    long count;

    Occurrences(Object key, MemoryAccount memory) {
      memory.reserveEntry(key);
      memory.reserve(BYTES);
    }
  }
}
