package io.ringsql.storage.vector;

import org.jspecify.annotations.Nullable;

/** Values that are each packed into a long, in one form. */
public final class LongVector implements ColumnVector {
  private final LongForm form;
  private final long[] values;
  private final boolean @Nullable [] nulls;

  /** {@code nulls} may be null if no value is. The long of a null means nothing. */
  public LongVector(LongForm form, long[] values, boolean @Nullable [] nulls) {
    this.form = form;
    this.values = values;
    this.nulls = nulls;
  }

  public LongForm form() {
    return form;
  }

  public long[] values() {
    return values;
  }

  public boolean @Nullable [] nulls() {
    return nulls;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public @Nullable Object get(int position) {
    return isNull(position) ? null : form.unpack(values[position]);
  }

  @Override
  public boolean isNull(int position) {
    return nulls != null && nulls[position];
  }

  @Override
  public LongVector select(int[] positions) {
    long[] selected = new long[positions.length];
    for (int i = 0; i < positions.length; i++) {
      selected[i] = values[positions[i]];
    }
    return new LongVector(form, selected, nulls == null ? null : select(nulls, positions));
  }

  private static boolean @Nullable [] select(boolean[] nulls, int[] positions) {
    boolean[] selected = new boolean[positions.length];
    boolean any = false;
    for (int i = 0; i < positions.length; i++) {
      selected[i] = nulls[positions[i]];
      any |= selected[i];
    }
    return any ? selected : null;
  }
}
