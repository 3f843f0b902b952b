package io.ringsql.adapter.execute.sort;

import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** The order of rows that some keys describe. */
public final class BatchOrder {
  private final List<SortKey> keys;

  public BatchOrder(List<SortKey> keys) {
    this.keys = List.copyOf(keys);
  }

  /** Returns a function that compares a row of one batch with a row of another, or of the same. */
  public IntBinaryOperator between(RowBatch left, RowBatch right) {
    IntBinaryOperator[] parts = new IntBinaryOperator[keys.size()];
    for (int i = 0; i < parts.length; i++) {
      SortKey key = keys.get(i);
      parts[i] = between(key, left.column(key.column()), right.column(key.column()));
    }
    if (parts.length == 1) {
      return parts[0];
    }
    return (one, other) -> {
      for (IntBinaryOperator part : parts) {
        int order = part.applyAsInt(one, other);
        if (order != 0) {
          return order;
        }
      }
      return 0;
    };
  }

  /** Returns the positions of a batch's rows, in order. Rows that tie stay as they were. */
  public int[] sort(RowBatch rows, Cancellation cancellation) {
    return new RadixSort(keys, rows, cancellation).sort();
  }

  static IntBinaryOperator between(SortKey key, ColumnVector left, ColumnVector right) {
    int sign = key.descending() ? -1 : 1;
    int nullSide = key.nullsFirst() ? -1 : 1;
    if (left instanceof LongVector lefts
        && right instanceof LongVector rights
        && lefts.form().equals(rights.form())
        && Orderings.isRising(key.order())) {
      long[] ones = lefts.values();
      long[] others = rights.values();
      boolean floating = lefts.form().isFloating();
      return (one, other) -> {
        if (lefts.isNull(one) || rights.isNull(other)) {
          return nullSide * Boolean.compare(lefts.isNull(one), rights.isNull(other));
        }
        return sign
            * (floating
                ? Long.compare(rankOfDouble(ones[one]), rankOfDouble(others[other]))
                : Long.compare(ones[one], others[other]));
      };
    }
    return (one, other) -> {
      Object first = left.get(one);
      Object second = right.get(other);
      return first == null || second == null
          ? nullSide * Boolean.compare(first == null, second == null)
          : sign * Integer.signum(key.order().compare(first, second));
    };
  }

  /** Turns a double's bits into a long that compares alike. The zeros tie, and NaN is highest. */
  static long rankOfDouble(long bits) {
    long magnitude = bits & Long.MAX_VALUE;
    if (magnitude > Double.doubleToLongBits(Double.POSITIVE_INFINITY)) {
      return Long.MAX_VALUE;
    }
    return bits < 0 ? -magnitude : magnitude;
  }
}
