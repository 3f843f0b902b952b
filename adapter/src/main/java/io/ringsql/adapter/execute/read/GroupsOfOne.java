package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.pipeline.Stage;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.StoreAggregate;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.ConstantVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/** Where a store could not aggregate, turns each row into the partial aggregates of one row. */
record GroupsOfOne(List<Selector> selectors) implements Stage {
  @Override
  public BatchCursor apply(RowBatch batch, ExpressionContext context) {
    ColumnVector[] fields = new ColumnVector[selectors.size()];
    Arrays.setAll(
        fields,
        i ->
            selectors.get(i).kind() instanceof StoreAggregate aggregate
                ? ofEachRow(aggregate, batch.column(i))
                : batch.column(i));
    return BatchCursor.of(RowBatch.of(batch.size(), fields));
  }

  private static ColumnVector ofEachRow(StoreAggregate aggregate, ColumnVector values) {
    if (aggregate == StoreAggregate.MIN || aggregate == StoreAggregate.MAX) {
      return values;
    } else if (aggregate == StoreAggregate.ROWS
        || (aggregate == StoreAggregate.COUNT
            && values instanceof LongVector longs
            && longs.nulls() == null)) {
      return new ConstantVector(1L, values.size());
    } else if (aggregate == StoreAggregate.SUM && values instanceof LongVector longs) {
      LongForm form = longs.form();
      boolean wide = form.isDecimal() || form.equals(LongForm.BIGINT);
      return new LongVector(
          wide ? LongForm.decimal(form.scale()) : LongForm.BIGINT, longs.values(), longs.nulls());
    }
    VectorBuilder results = new VectorBuilder(values.size());
    for (int i = 0; i < values.size(); i++) {
      results.add(aggregate.ofOneRow(values.get(i)));
    }
    return results.build();
  }
}
