package io.ringsql.storage.local.segment;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.type.DataType;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;

/** Orders the values of a vector as their type does, without unpacking longs. */
final class VectorOrder {
  private VectorOrder() {}

  /** Compares the values at two positions, neither of which is null. */
  static int compare(ColumnVector vector, DataType type, int left, int right) {
    if (vector instanceof LongVector longs) {
      LongForm form = longs.form();
      return Long.compare(rank(form, longs.values()[left]), rank(form, longs.values()[right]));
    }
    return type.compare(requireNonNull(vector.get(left)), requireNonNull(vector.get(right)));
  }

  /** Returns a long that sorts as a packed value does. A double's two zeros have the same. */
  static long rank(LongForm form, long packed) {
    return packed < 0 && form.isFloating() ? -(packed & Long.MAX_VALUE) : packed;
  }

  static Object valueOfRank(LongForm form, long rank) {
    return form.unpack(rank < 0 && form.isFloating() ? -rank | Long.MIN_VALUE : rank);
  }
}
