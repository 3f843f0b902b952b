package io.ringsql.adapter.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes one row from each row of its input. */
public final class Projection implements Operator {
  private final Operator input;
  private final Expression[] columns;

  public Projection(Operator input, List<Expression> columns) {
    this.input = input;
    this.columns = columns.toArray(Expression[]::new);
  }

  /** Returns a new row with the value of each of {@code columns}. */
  public static @Nullable Object[] evaluate(
      Expression[] columns, @Nullable Object[] row, Execution execution) {
    @Nullable Object[] values = new Object[columns.length];
    for (int i = 0; i < columns.length; i++) {
      values[i] = columns[i].evaluate(row, execution);
    }
    return values;
  }

  @Override
  public Cursor open(Execution execution) {
    Cursor rows = input.open(execution);
    return new Cursor() {
      @Override
      public @Nullable Object @Nullable [] next() {
        @Nullable Object[] row = rows.next();
        return row == null ? null : evaluate(columns, row, execution);
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }
}
