package io.ringsql.storage.local.segment;

import io.ringsql.storage.type.DataType;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.ObjectVector;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Computes partial aggregates from vectors. */
final class VectorAggregates {
  private VectorAggregates() {}

  /** Counts each group's rows, or only those that have one of {@code values}. */
  static ColumnVector count(Grouping grouping, @Nullable ColumnVector values) {
    int[] groups = grouping.groups();
    long[] counts = new long[grouping.count()];
    if (values == null && counts.length == 1) {
      counts[0] = groups.length;
    } else {
      for (int i = 0; i < groups.length; i++) {
        counts[groups[i]] += values != null && values.isNull(i) ? 0 : 1;
      }
    }
    return new LongVector(LongForm.BIGINT, counts, null);
  }

  /** Does the same where each row is a group of its own. */
  static ColumnVector countEach(int rows, @Nullable ColumnVector values) {
    long[] counts = new long[rows];
    for (int i = 0; i < rows; i++) {
      counts[i] = values != null && values.isNull(i) ? 0 : 1;
    }
    return new LongVector(LongForm.BIGINT, counts, null);
  }

  static ColumnVector sum(Grouping grouping, ColumnVector values) {
    ColumnVector terms = sumEach(values);
    ColumnVector sums = terms instanceof LongVector longs ? sumLongs(grouping, longs) : null;
    if (sums != null) {
      return sums;
    }
    // Only decimals get here, unless all are null, since narrow integers cannot overflow.
    @Nullable BigDecimal[] totals = new BigDecimal[grouping.count()];
    for (int i = 0; i < terms.size(); i++) {
      if (terms.get(i) instanceof BigDecimal term) {
        BigDecimal total = totals[grouping.groups()[i]];
        totals[grouping.groups()[i]] = total == null ? term : total.add(term);
      }
    }
    return new ObjectVector(totals);
  }

  /** Returns values as the type of their sums. */
  static ColumnVector sumEach(ColumnVector values) {
    if (values instanceof LongVector longs && longs.form().isInteger()) {
      boolean wide = longs.form().equals(LongForm.BIGINT);
      return new LongVector(
          wide ? LongForm.decimal(0) : LongForm.BIGINT, longs.values(), longs.nulls());
    }
    return values;
  }

  /** Takes the sign with which a better value compares to a worse. The first of equals wins. */
  static ColumnVector extreme(Grouping grouping, ColumnVector values, DataType type, int sign) {
    int[] groups = grouping.groups();
    int[] best = grouping.firsts().clone();
    if (values instanceof LongVector longs && longs.nulls() == null && !longs.form().isFloating()) {
      long[] packed = longs.values();
      for (int i = 0; i < groups.length; i++) {
        long rival = packed[best[groups[i]]];
        if (sign > 0 ? packed[i] > rival : packed[i] < rival) {
          best[groups[i]] = i;
        }
      }
      return values.select(best);
    }
    for (int i = 0; i < groups.length; i++) {
      int rival = best[groups[i]];
      if (!values.isNull(i)
          && (values.isNull(rival)
              || Integer.signum(VectorOrder.compare(values, type, i, rival)) == sign)) {
        best[groups[i]] = i;
      }
    }
    return values.select(best);
  }

  /** Returns null if a sum does not fit a long. */
  private static @Nullable ColumnVector sumLongs(Grouping grouping, LongVector terms) {
    int[] groups = grouping.groups();
    long[] values = terms.values();
    boolean[] nulls = terms.nulls();
    long[] sums = new long[grouping.count()];
    boolean[] empty = null;
    if (nulls != null) {
      empty = new boolean[sums.length];
      Arrays.fill(empty, true);
    }
    long overflows = 0;
    for (int i = 0; i < groups.length; i++) {
      if (nulls != null && empty != null) {
        if (nulls[i]) {
          continue;
        }
        empty[groups[i]] = false;
      }
      long before = sums[groups[i]];
      long after = before + values[i];
      overflows |= (before ^ after) & (values[i] ^ after);
      sums[groups[i]] = after;
    }
    return overflows < 0 ? null : new LongVector(terms.form(), sums, empty);
  }
}
