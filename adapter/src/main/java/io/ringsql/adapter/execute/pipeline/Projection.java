package io.ringsql.adapter.execute.pipeline;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes one row from each row of its input. */
public final class Projection implements Stage {
  private final List<BatchExpression> columns;
  private final List<BatchExpression> computed;
  private final boolean pure;

  /** Where each result is among the computed columns, followed by those of the input. */
  private final int[] places;

  public Projection(List<BatchExpression> columns) {
    this.columns = columns;
    this.computed = columns.stream().filter(column -> column.plainColumn() < 0).toList();
    this.pure = columns.stream().allMatch(BatchExpression::isPure);
    this.places = new int[columns.size()];
    int next = 0;
    for (int i = 0; i < places.length; i++) {
      int plain = columns.get(i).plainColumn();
      places[i] = plain < 0 ? next++ : computed.size() + plain;
    }
  }

  @Override
  public BatchCursor apply(RowBatch batch, ExpressionContext context) {
    if (BatchExpression.isSmall(batch)) {
      List<@Nullable Object[]> rows = new ArrayList<>(batch.size());
      for (int i = 0; i < batch.size(); i++) {
        rows.add(Expression.evaluateAll(columns, batch.row(i), context));
      }
      return BatchCursor.of(RowBatch.ofRows(rows));
    }
    ColumnVector[] values = new ColumnVector[computed.size()];
    Arrays.setAll(values, i -> computed.get(i).evaluateAll(batch, context));
    return BatchCursor.of(RowBatch.of(batch.size(), values).beside(batch).project(places));
  }

  @Override
  public boolean isPure() {
    return pure;
  }
}
