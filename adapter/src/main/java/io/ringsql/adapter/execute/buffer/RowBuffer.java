package io.ringsql.adapter.execute.buffer;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads an input to its end. */
public final class RowBuffer {
  private RowBuffer() {}

  /** Opens {@code input}, hands each of its rows to {@code sink}, and closes it. */
  public static void drain(Operator input, Execution execution, Consumer<@Nullable Object[]> sink) {
    try (Cursor rows = input.open(execution).rows(BatchCursor.ALL)) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        execution.cancellation().check();
        sink.accept(row);
      }
    }
  }

  /** Returns all the rows of {@code input} in a new list, counted in {@code memory}. */
  public static List<@Nullable Object[]> readAll(
      Operator input, Execution execution, MemoryAccount memory) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    drain(
        input,
        execution,
        row -> {
          memory.reserveRow(row);
          rows.add(row);
        });
    return rows;
  }
}
