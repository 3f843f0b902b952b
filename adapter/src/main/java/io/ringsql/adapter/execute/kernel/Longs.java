package io.ringsql.adapter.execute.kernel;

import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.ConstantVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What kernels and aggregates do to get their operands as longs. */
public final class Longs {
  private Longs() {}

  /** Returns a vector as longs, if it is one of longs or a constant that fits one. */
  public static @Nullable LongVector of(ColumnVector vector) {
    if (vector instanceof LongVector longs) {
      return longs;
    }
    Object value = vector instanceof ConstantVector constant ? constant.value() : null;
    LongForm form = value == null ? null : LongForm.of(value);
    if (value == null || form == null) {
      return null;
    }
    long[] values = new long[vector.size()];
    Arrays.fill(values, form.pack(value));
    return new LongVector(form, values, null);
  }

  /** Compares the bits of two doubles in SQL's order, and returns -1, 0 or 1. */
  public static int compareFloating(long left, long right) {
    // Adding zero makes the two zeros one.
    return Integer.signum(
        Double.compare(Double.longBitsToDouble(left) + 0.0, Double.longBitsToDouble(right) + 0.0));
  }

  /** Returns where either of two vectors is null. */
  static boolean @Nullable [] nullsOfEither(LongVector left, LongVector right) {
    boolean[] first = left.nulls();
    boolean[] second = right.nulls();
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    boolean[] either = new boolean[first.length];
    for (int i = 0; i < either.length; i++) {
      either[i] = first[i] || second[i];
    }
    return either;
  }

  /** Returns a bound on the bits that the values need, without their signs. */
  static int bits(long[] values) {
    long all = 0;
    for (long value : values) {
      all |= value ^ (value >> 63);
    }
    return Long.SIZE - Long.numberOfLeadingZeros(all);
  }

  /**
   * Returns the digits of exact numbers at a scale that is not lower, or null if they may not fit.
   */
  static long @Nullable [] atScale(LongVector numbers, int scale) {
    long[] values = numbers.values();
    if (numbers.form().scale() == scale) {
      return values;
    }
    long factor = LongForm.powerOfTen(scale - numbers.form().scale());
    if (bits(values) >= Long.numberOfLeadingZeros(factor)) {
      return null;
    }
    long[] scaled = new long[values.length];
    for (int i = 0; i < scaled.length; i++) {
      scaled[i] = values[i] * factor;
    }
    return scaled;
  }

  /** Returns integers in a form, or null if one is out of its range. */
  static @Nullable LongVector asIntegers(LongForm form, long[] values, boolean @Nullable [] nulls) {
    int width =
        switch (form.kind()) {
          case TINYINT -> Byte.SIZE;
          case SMALLINT -> Short.SIZE;
          case INT -> Integer.SIZE;
          default -> Long.SIZE;
        };
    return width == Long.SIZE || bits(values) < width ? new LongVector(form, values, nulls) : null;
  }
}
