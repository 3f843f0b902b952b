package io.ringsql.adapter.execute.kernel;

import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Compares two operands of one type. The result is null if either is. */
public record ComparisonKernel(
    BatchExpression left, Filter.Relation relation, BatchExpression right, Comparator<Object> order)
    implements Kernel {

  @Override
  public ColumnVector evaluate(RowBatch batch, ExpressionContext context) {
    ColumnVector first = left.eagerly(batch, context);
    ColumnVector second = right.eagerly(batch, context);
    // Bit 0 is the answer for "less", bit 1 for "equal" and bit 2 for "greater".
    int answers =
        (relation.holds(-1) ? 1 : 0) | (relation.holds(0) ? 2 : 0) | (relation.holds(1) ? 4 : 0);
    LongVector a = Longs.of(first);
    LongVector b = Longs.of(second);
    long[] results = a == null || b == null ? null : ofLongs(a, b, answers);
    return a == null || b == null || results == null
        ? ofObjects(first, second)
        : new LongVector(LongForm.BOOLEAN, results, Longs.nullsOfEither(a, b));
  }

  private static long @Nullable [] ofLongs(LongVector left, LongVector right, int answers) {
    int scale = Math.max(left.form().scale(), right.form().scale());
    long[] a = Longs.atScale(left, scale);
    long[] b = Longs.atScale(right, scale);
    if (a == null || b == null || left.form().kind() != right.form().kind()) {
      return null;
    }
    long[] results = new long[a.length];
    if (left.form().isFloating()) {
      for (int i = 0; i < results.length; i++) {
        results[i] = (answers >> (Longs.compareFloating(a[i], b[i]) + 1)) & 1;
      }
    } else {
      for (int i = 0; i < results.length; i++) {
        results[i] = (answers >> (1 + less(b[i], a[i]) - less(a[i], b[i]))) & 1;
      }
    }
    return results;
  }

  /** Returns 1 or 0 without a branch, which a processor would often guess wrongly. */
  private static int less(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
  }

  private LongVector ofObjects(ColumnVector first, ColumnVector second) {
    long[] results = new long[first.size()];
    boolean[] nulls = new boolean[results.length];
    for (int i = 0; i < results.length; i++) {
      Object a = first.get(i);
      Object b = second.get(i);
      nulls[i] = a == null || b == null;
      results[i] = a != null && b != null && relation.holds(order.compare(a, b)) ? 1 : 0;
    }
    return new LongVector(LongForm.BOOLEAN, results, nulls);
  }
}
