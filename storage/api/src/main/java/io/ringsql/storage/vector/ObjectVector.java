package io.ringsql.storage.vector;

import org.jspecify.annotations.Nullable;

/** Values of any type, each as its own object. */
public final class ObjectVector implements ColumnVector {
  private final @Nullable Object[] values;

  public ObjectVector(@Nullable Object[] values) {
    this.values = values;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public @Nullable Object get(int position) {
    return values[position];
  }

  /** Values that are selected several times each, as a join does, become a dictionary. */
  @Override
  public ColumnVector select(int[] positions) {
    return positions.length > 2 * values.length
        ? new DictionaryVector(this, positions)
        : copy(positions);
  }

  ObjectVector copy(int[] positions) {
    @Nullable Object[] selected = new Object[positions.length];
    for (int i = 0; i < positions.length; i++) {
      selected[i] = values[positions[i]];
    }
    return new ObjectVector(selected);
  }
}
