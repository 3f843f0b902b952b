package io.ringsql.adapter.type.value;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes hash keys that compare as IS NOT DISTINCT FROM does, for values of the same types. */
public final class RowKey {
  private static final RowKey NULL = new RowKey(new @Nullable Object[] {null});

  /** A small multiplier would give most pairs of small integers the same hash. */
  private static final int MULTIPLIER = 0x9E3779B1;

  private final @Nullable Object[] parts;
  private final int hash;

  private RowKey(@Nullable Object[] parts) {
    this.parts = parts;
    int mixed = 0;
    for (Object part : parts) {
      mixed = (Integer.rotateLeft(mixed, 13) + Objects.hashCode(part)) * MULTIPLIER;
    }
    this.hash = mixed;
  }

  public static Object ofValue(@Nullable Object value) {
    return value == null ? NULL : requireNonNull(Equality.key(value));
  }

  public static Object ofRow(@Nullable Object[] row) {
    if (row.length == 1) {
      return ofValue(row[0]);
    }
    @Nullable Object[] parts = new Object[row.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = Equality.key(row[i]);
    }
    return new RowKey(parts);
  }

  public static Object ofColumns(@Nullable Object[] row, int[] columns) {
    if (columns.length == 1) {
      return ofValue(row[columns[0]]);
    }
    @Nullable Object[] parts = new Object[columns.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = Equality.key(row[columns[i]]);
    }
    return new RowKey(parts);
  }

  public @Nullable Object[] parts() {
    return parts;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowKey that && hash == that.hash && Arrays.equals(parts, that.parts);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
