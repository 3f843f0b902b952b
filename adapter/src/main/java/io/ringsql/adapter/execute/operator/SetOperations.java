package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Filtering;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.KeySet;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.RowKey;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** UNION, INTERSECT and EXCEPT, over inputs that have the same column types. */
final class SetOperations {
  private SetOperations() {}

  static Operator compile(PlanNode.SetOperation setOp, List<Operator> inputs) {
    if (setOp.kind() == PlanNode.SetOperation.Kind.UNION) {
      Operator all = execution -> new Concatenation(inputs.iterator(), execution);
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
      return new Filtering(input, (row, unused) -> seen.add(RowKey.ofRow(row))).open(execution);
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
      return new Filtering(left, isKept).open(execution);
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

  /** Has one input open at a time. */
  private static final class Concatenation implements Cursor {
    private final Execution execution;
    private Iterator<Operator> inputs;
    private Cursor current = Cursor.of(List.of());

    Concatenation(Iterator<Operator> inputs, Execution execution) {
      this.inputs = inputs;
      this.execution = execution;
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      @Nullable Object[] row = current.next();
      while (row == null && inputs.hasNext()) {
        current.close();
        current = inputs.next().open(execution);
        row = current.next();
      }
      return row;
    }

    @Override
    public void close() {
      inputs = Collections.emptyIterator();
      current.close();
    }
  }
}
