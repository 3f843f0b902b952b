package io.ringsql.storage.vector;

import org.jspecify.annotations.Nullable;

/**
 * Values that repeat, each as its place in a dictionary, so that work can be done once for each
 * entry. The dictionary may have nulls, equal entries, and entries that no row uses.
 */
public final class DictionaryVector implements ColumnVector {
  private final ObjectVector dictionary;
  private final int[] ids;

  public DictionaryVector(ObjectVector dictionary, int[] ids) {
    this.dictionary = dictionary;
    this.ids = ids;
  }

  public ObjectVector dictionary() {
    return dictionary;
  }

  public int[] ids() {
    return ids;
  }

  @Override
  public int size() {
    return ids.length;
  }

  @Override
  public @Nullable Object get(int position) {
    return dictionary.get(ids[position]);
  }

  /** A few rows do not keep a larger dictionary alive. */
  @Override
  public ColumnVector select(int[] positions) {
    int[] selected = Positions.select(ids, positions);
    return selected.length < dictionary.size()
        ? dictionary.copy(selected)
        : new DictionaryVector(dictionary, selected);
  }
}
