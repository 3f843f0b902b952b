package io.ringsql.adapter.execute.read;

import com.google.common.base.Suppliers;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.pipeline.Stage;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.ReadPlan;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.ValueFilter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The keys that the open joins of one execution hold, for the reads of their other sides. */
public final class PassedKeys {
  /** The filter of so many keys takes up to 32 MB. */
  private static final int MAX_KEYS = 4 << 20;

  /** By the identity of the list, which stands for one key of one join. */
  private final IdentityHashMap<List<Target>, Supplier<Optional<ValueFilter>>> filters =
      new IdentityHashMap<>(0);

  /** One column of a read's result. */
  public record Target(ReadPlan read, int field) {}

  /** A filter of one column, as a step for rows that a store has not filtered. */
  record Filtered(int field, ValueFilter values) implements Stage {
    @Override
    public BatchCursor apply(RowBatch batch, ExpressionContext context) {
      int[] passing = values.passing(batch.column(field));
      return BatchCursor.of(passing.length == batch.size() ? batch : batch.select(passing));
    }
  }

  private PassedKeys() {}

  public static PassedKeys of(Execution execution) {
    return execution.state(PassedKeys.class, PassedKeys.class, PassedKeys::new);
  }

  /** Lets reads that open from now on drop the rows that have none of these values. */
  public void pass(List<Target> reads, ColumnVector values) {
    withdraw(reads);
    if (!reads.isEmpty() && values.size() <= MAX_KEYS) {
      filters.put(reads, Suppliers.memoize(() -> Optional.ofNullable(ValueFilter.of(values))));
    }
  }

  public void withdraw(List<Target> reads) {
    filters.remove(reads);
  }

  /** Returns the filters of a read, those of fewer keys first. */
  List<Filtered> forRead(ReadPlan read) {
    if (filters.isEmpty()) {
      return List.of();
    }
    List<Filtered> found = new ArrayList<>();
    filters.forEach(
        (targets, filter) ->
            targets.stream()
                .filter(target -> target.read().equals(read))
                .forEach(
                    target ->
                        filter
                            .get()
                            .ifPresent(values -> found.add(new Filtered(target.field(), values)))));
    found.sort(Comparator.comparingLong(each -> each.values().bytes()));
    return found;
  }
}
