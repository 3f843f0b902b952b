package io.ringsql.adapter.execute.aggregate;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.kernel.Longs;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * MIN or MAX for each group, in longs for as long as all values have one form. The earliest row
 * wins a tie.
 */
final class ExtremeArray implements GroupAggregator {
  private final int column;
  private final int sign;
  private final Comparator<Object> order;
  private final MemoryAccount memory;
  private @Nullable LongForm form;
  private long[] packed = {};
  private boolean[] seen = {};
  private @Nullable Object @Nullable [] objects;

  ExtremeArray(AggregateSpec call, MemoryAccount memory) {
    this.column = call.arguments().get(0);
    this.sign = call.function() == AggregateFunction.MIN ? -1 : 1;
    this.order = requireNonNull(call.ranking());
    this.memory = memory;
  }

  @Override
  public int bytesForGroup() {
    return Long.BYTES + 1 + Integer.BYTES;
  }

  @Override
  public void grow(int groups) {
    packed = Arrays.copyOf(packed, groups);
    seen = Arrays.copyOf(seen, groups);
    objects = objects == null ? null : Arrays.copyOf(objects, groups);
  }

  @Override
  public void add(int[] groups, RowBatch rows) {
    ColumnVector values = rows.column(column);
    if (objects == null
        && values instanceof LongVector longs
        && (form == null || form.equals(longs.form()))) {
      form = longs.form();
      addLongs(groups, longs);
      return;
    }
    for (int i = 0; i < groups.length; i++) {
      Object value = values.get(i);
      if (value != null) {
        @Nullable Object[] best = objects == null ? unpack() : objects;
        Object earlier = best[groups[i]];
        if (earlier == null || Integer.signum(order.compare(value, earlier)) == sign) {
          memory.replace(earlier, value);
          best[groups[i]] = value;
        }
      }
    }
  }

  private void addLongs(int[] groups, LongVector longs) {
    boolean floating = longs.form().isFloating();
    long[] values = longs.values();
    for (int i = 0; i < groups.length; i++) {
      int group = groups[i];
      int comparison =
          floating
              ? Longs.compareFloating(values[i], packed[group])
              : Long.compare(values[i], packed[group]);
      if ((comparison * sign > 0 || !seen[group]) && !longs.isNull(i)) {
        packed[group] = values[i];
        seen[group] = true;
      }
    }
  }

  private @Nullable Object[] unpack() {
    @Nullable Object[] values = new Object[packed.length];
    for (int group = 0; form != null && group < values.length; group++) {
      values[group] = seen[group] ? form.unpack(packed[group]) : null;
      memory.reserve(HeapSize.of(values[group]));
    }
    objects = values;
    return values;
  }

  @Override
  public ColumnVector results(int from, int to) {
    VectorBuilder results = new VectorBuilder(to - from);
    for (int group = from; group < to; group++) {
      if (objects == null && form != null && seen[group]) {
        results.add(form, packed[group]);
      } else {
        results.add(objects == null ? null : objects[group]);
      }
    }
    return results.build();
  }
}
