package io.ringsql.adapter.execute.aggregate;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.kernel.Longs;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.type.Domain;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * SUM or AVG of integers or decimals, for each group. Values of the first scale seen are added as
 * longs. Any other, and what would overflow, goes to an {@link ExactSum} of that group.
 */
final class ExactSumArray implements GroupAggregator {
  private final AggregateSpec call;
  private final MemoryAccount memory;
  private int scale = -1;

  /** Each group's sum and then its count of values, side by side for the cache's sake. */
  private long[] totals = {};

  private @Nullable ExactSum @Nullable [] rests;

  ExactSumArray(AggregateSpec call, MemoryAccount memory) {
    this.call = call;
    this.memory = memory;
  }

  @Override
  public int bytesForGroup() {
    return 2 * Long.BYTES;
  }

  @Override
  public void grow(int groups) {
    totals = Arrays.copyOf(totals, 2 * groups);
    rests = rests == null ? null : Arrays.copyOf(rests, groups);
  }

  @Override
  public void add(int[] groups, RowBatch rows) {
    ColumnVector column = rows.column(call.arguments().get(0));
    long[] weights =
        call.arguments().size() > 1 ? weights(rows.column(call.arguments().get(1))) : null;
    LongVector longs = Longs.of(column);
    if (longs != null && scale < 0) {
      scale = longs.form().scale();
    }
    if (longs != null && longs.form().scale() == scale) {
      addLongs(groups, longs.values(), longs.nulls(), weights);
      return;
    }
    for (int i = 0; i < groups.length; i++) {
      if (column.get(i) instanceof Number value) {
        restOf(groups[i]).add(value, weights == null ? 1 : weights[i]);
      }
    }
  }

  /** Rows that hold partial sums have each one's count of values beside it. */
  private static long[] weights(ColumnVector counts) {
    LongVector longs = Longs.of(counts);
    if (longs != null) {
      return longs.values();
    }
    long[] weights = new long[counts.size()];
    Arrays.setAll(weights, i -> counts.get(i) instanceof Long count ? count : 0);
    return weights;
  }

  private void addLongs(
      int[] groups, long[] values, boolean @Nullable [] nulls, long @Nullable [] weights) {
    long[] totals = this.totals;
    for (int i = 0; i < groups.length; i++) {
      if (nulls == null || !nulls[i]) {
        int place = 2 * groups[i];
        long before = totals[place];
        long sum = before + values[i];
        if (((before ^ sum) & (values[i] ^ sum)) < 0) {
          restOf(groups[i]).add(BigDecimal.valueOf(before, scale), 0);
          sum = values[i];
        }
        totals[place] = sum;
        totals[place + 1] += weights == null ? 1 : weights[i];
      }
    }
  }

  private ExactSum restOf(int group) {
    if (rests == null) {
      rests = new ExactSum[totals.length / 2];
    }
    ExactSum rest = rests[group];
    if (rest == null) {
      memory.reserve(AggregationCompiler.ACCUMULATOR_BYTES);
      rest = newSum(memory);
      rests[group] = rest;
    }
    return rest;
  }

  private ExactSum newSum(MemoryAccount account) {
    return new ExactSum(
        call.function(), Ints.toArray(call.arguments()), call.resultDomain().javaClass(), account);
  }

  @Override
  public ColumnVector results(int from, int to) {
    LongForm form = packedForm();
    VectorBuilder results = new VectorBuilder(to - from);
    for (int group = from; group < to; group++) {
      long sum = totals[2 * group];
      long count = totals[2 * group + 1];
      ExactSum rest = rests == null ? null : rests[group];
      if (form != null && rest == null && count > 0) {
        results.add(form, sum);
      } else {
        ExactSum whole = rest == null ? newSum(memory) : rest;
        results.add(
            count == 0 ? whole.result() : whole.resultWith(BigDecimal.valueOf(sum, scale), count));
      }
    }
    return results.build();
  }

  /** Returns the form in which a group's long is its result, if there is one. */
  private @Nullable LongForm packedForm() {
    if (call.function() == AggregateFunction.AVG || scale < 0) {
      return null;
    } else if (call.resultDomain() == Domain.DECIMAL) {
      return LongForm.decimal(scale);
    }
    return call.resultDomain() == Domain.BIGINT && scale == 0 ? LongForm.BIGINT : null;
  }
}
