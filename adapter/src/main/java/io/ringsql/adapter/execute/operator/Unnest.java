package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.type.runtime.Execution;
import io.ringsql.storage.type.RowValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** UNNEST. Several collections are read side by side, the shorter ones padded with nulls. */
final class Unnest implements Operator {
  private final Operator input;
  private final List<Layout> layouts = new ArrayList<>();
  private final int width;
  private final boolean withOrdinality;

  /** Where one collection's elements go: whole into a column, or spread from that column on. */
  private record Layout(int column, boolean spread) {
    void place(@Nullable Object element, @Nullable Object[] row) {
      if (element instanceof Map.Entry<?, ?> entry) {
        row[column] = entry.getKey();
        row[column + 1] = entry.getValue();
      } else if (spread && element instanceof RowValue value) {
        for (int i = 0; i < value.fields().size(); i++) {
          row[column + i] = value.fields().get(i);
        }
      } else {
        row[column] = element;
      }
    }
  }

  Unnest(PlanNode.Flatten unnest, Operator input) {
    this.input = input;
    this.width = unnest.width();
    this.withOrdinality = unnest.withOrdinality();
    unnest.targets().forEach(target -> layouts.add(new Layout(target.column(), target.spread())));
  }

  @Override
  public Cursor open(Execution execution) {
    return new Expansion(input, execution, Elements::new);
  }

  private final class Elements implements Iterator<@Nullable Object[]> {
    private final List<Iterator<?>> collections = new ArrayList<>();
    private int ordinality;

    Elements(@Nullable Object[] row) {
      for (Object value : row) {
        if (value instanceof Map<?, ?> map) {
          collections.add(map.entrySet().iterator());
        } else {
          collections.add((value == null ? List.of() : (Collection<?>) value).iterator());
        }
      }
    }

    @Override
    public boolean hasNext() {
      return collections.stream().anyMatch(Iterator::hasNext);
    }

    @Override
    public @Nullable Object[] next() {
      @Nullable Object[] row = new Object[width];
      for (int i = 0; i < collections.size(); i++) {
        if (collections.get(i).hasNext()) {
          layouts.get(i).place(collections.get(i).next(), row);
        }
      }
      if (withOrdinality) {
        row[width - 1] = ++ordinality;
      }
      return row;
    }
  }
}
