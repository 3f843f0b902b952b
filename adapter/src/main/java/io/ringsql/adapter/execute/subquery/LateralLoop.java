package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.RowOperator;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lateral join: runs a subquery for each input row, and pairs the row with each result. */
public record LateralLoop(Operator input, CorrelatedRows lateral, boolean keepsUnmatched, int width)
    implements RowOperator {
  @Override
  public Cursor rows(Execution execution) {
    return new Loop(input.rows(execution), execution);
  }

  private final class Loop implements Cursor {
    private final Cursor outerRows;
    private final Execution execution;
    private @Nullable Object[] outer = Expression.NO_ROW;
    private Cursor innerRows = Cursor.of(List.of());
    private boolean owesRow;

    Loop(Cursor outerRows, Execution execution) {
      this.outerRows = outerRows;
      this.execution = execution;
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      while (true) {
        execution.cancellation().check();
        @Nullable Object[] inner = innerRows.next();
        if (inner != null || owesRow) {
          owesRow = false;
          @Nullable Object[] joined = Arrays.copyOf(outer, width);
          if (inner != null) {
            System.arraycopy(inner, 0, joined, outer.length, inner.length);
          }
          return joined;
        }
        innerRows.close();
        @Nullable Object[] row = outerRows.next();
        if (row == null) {
          return null;
        }
        outer = row;
        owesRow = keepsUnmatched;
        innerRows = lateral.given(lateral.capture(row, execution), execution).rows(execution);
      }
    }

    @Override
    public void close() {
      try {
        innerRows.close();
      } finally {
        outerRows.close();
      }
    }
  }
}
