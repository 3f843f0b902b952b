package io.ringsql.adapter.execute;

import io.ringsql.adapter.type.runtime.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes one row from each row of its input. */
public final class Projection implements Operator {
  private final Operator input;
  private final List<Expression> columns;

  public Projection(Operator input, List<Expression> columns) {
    this.input = input;
    this.columns = List.copyOf(columns);
  }

  @Override
  public Cursor open(Execution execution) {
    Cursor rows = input.open(execution);
    return new Cursor() {
      @Override
      public @Nullable Object @Nullable [] next() {
        @Nullable Object[] row = rows.next();
        return row == null ? null : Expression.evaluateAll(columns, row, execution);
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }
}
