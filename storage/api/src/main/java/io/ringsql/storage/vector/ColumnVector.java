package io.ringsql.storage.vector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column's values in some rows. It is immutable, so threads may share it. The arrays that it is
 * made of, and those that it hands out, are never copied and must not be changed.
 */
public sealed interface ColumnVector
    permits LongVector, ObjectVector, DictionaryVector, ConstantVector {
  int size();

  /** Returns a value in its type's Java class. */
  @Nullable Object get(int position);

  default boolean isNull(int position) {
    return get(position) == null;
  }

  /** Returns the values at some positions, which may repeat and be in any order. */
  ColumnVector select(int[] positions);

  /** Returns the values of all the parts, in turn. */
  static ColumnVector concat(List<ColumnVector> parts) {
    return parts.size() == 1 ? parts.get(0) : VectorConcat.of(parts);
  }
}
