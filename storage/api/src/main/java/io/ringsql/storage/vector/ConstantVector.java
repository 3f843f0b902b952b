package io.ringsql.storage.vector;

import org.jspecify.annotations.Nullable;

/** The same value in every row. */
public record ConstantVector(@Nullable Object value, @Override int size) implements ColumnVector {
  @Override
  public @Nullable Object get(int position) {
    return value;
  }

  @Override
  public ConstantVector select(int[] positions) {
    return new ConstantVector(value, positions.length);
  }
}
