package io.ringsql.adapter.execute.buffer;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.RowLimit;
import io.ringsql.adapter.type.runtime.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort. When only the first rows are wanted, it holds about twice that many.
 *
 * @param limit gives the number of rows to return at each opening, or {@link RowLimit#UNLIMITED}
 */
public record Sorting(Operator input, RowOrder order, ToLongFunction<Execution> limit)
    implements BufferingOperator {

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    long wanted = limit.applyAsLong(execution);
    if (wanted == 0) {
      return Cursor.of(List.of());
    }
    FirstRows first = new FirstRows(wanted, memory, execution.cancellation());
    RowBuffer.drain(input, execution, first::add);
    first.sortAndTrim();
    return Cursor.of(first.rows);
  }

  private final class FirstRows {
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private final long wanted;
    private final MemoryAccount memory;
    private final Cancellation cancellation;

    /** The last row that the latest trim kept. A row that does not precede it is not wanted. */
    private @Nullable Object @Nullable [] cutOff;

    FirstRows(long wanted, MemoryAccount memory, Cancellation cancellation) {
      this.wanted = wanted;
      this.memory = memory;
      this.cancellation = cancellation;
    }

    void add(@Nullable Object[] row) {
      if (cutOff != null && order.compare(row, cutOff) >= 0) {
        return;
      }
      memory.reserveRow(row);
      rows.add(row);
      if (rows.size() / 2 >= wanted) {
        sortAndTrim();
      }
    }

    void sortAndTrim() {
      order.sort(rows, cancellation);
      if (rows.size() > wanted) {
        rows.subList((int) wanted, rows.size()).clear();
        cutOff = rows.get(rows.size() - 1);
        memory.releaseAll();
        rows.forEach(memory::reserveRow);
      }
    }
  }
}
