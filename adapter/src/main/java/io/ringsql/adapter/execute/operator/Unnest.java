package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.RowOperator;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.type.RowValue;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** UNNEST. Several collections are read side by side, the shorter ones padded with nulls. */
record Unnest(PlanNode.Flatten plan, Operator input) implements RowOperator {

  @Override
  public Cursor rows(Execution execution) {
    return new Expansion(input, execution, Elements::new);
  }

  private static void place(
      PlanNode.Flatten.Target target, @Nullable Object element, @Nullable Object[] row) {
    int column = target.column();
    if (element instanceof Map.Entry<?, ?> entry) {
      row[column] = entry.getKey();
      row[column + 1] = entry.getValue();
    } else if (target.spread() && element instanceof RowValue value) {
      System.arraycopy(value.fields().toArray(), 0, row, column, value.fields().size());
    } else {
      row[column] = element;
    }
  }

  private final class Elements implements Iterator<@Nullable Object[]> {
    private final List<Iterator<?>> collections = new ArrayList<>();
    private int ordinality;

    Elements(@Nullable Object[] row) {
      for (Object value : row) {
        if (value instanceof Map<?, ?> map) {
          collections.add(map.entrySet().iterator());
        } else {
          collections.add((value == null ? List.of() : (Iterable<?>) value).iterator());
        }
      }
    }

    @Override
    public boolean hasNext() {
      return collections.stream().anyMatch(Iterator::hasNext);
    }

    @Override
    public @Nullable Object[] next() {
      @Nullable Object[] row = new Object[plan.width()];
      for (int i = 0; i < collections.size(); i++) {
        if (collections.get(i).hasNext()) {
          place(plan.targets().get(i), collections.get(i).next(), row);
        }
      }
      if (plan.withOrdinality()) {
        row[row.length - 1] = ++ordinality;
      }
      return row;
    }
  }
}
