package io.ringsql.adapter.execute.hash;

import io.ringsql.adapter.type.value.Equality;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.DictionaryVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.ValueFilter;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Divides rows by their keys, so that equal keys stay together however a vector holds them. */
public final class KeyHash {
  private KeyHash() {}

  /** Returns the positions of each part's rows. Each {@code salt} divides them in another way. */
  public static int[][] split(RowBatch keys, int parts, int salt) {
    long[] hashes = new long[keys.size()];
    Arrays.fill(hashes, ValueFilter.mix(salt));
    for (int column = 0; column < keys.width(); column++) {
      long[] own = of(keys.column(column));
      for (int i = 0; i < hashes.length; i++) {
        hashes[i] = ValueFilter.mix(hashes[i] + own[i]);
      }
    }
    int[] partOf = new int[hashes.length];
    for (int i = 0; i < partOf.length; i++) {
      partOf[i] = (int) (((hashes[i] >>> Integer.SIZE) * parts) >>> Integer.SIZE);
    }
    return Positions.byPart(partOf, parts);
  }

  private static long[] of(ColumnVector vector) {
    if (vector instanceof LongVector longs && longs.nulls() == null && longs.form().isInteger()) {
      return longs.values();
    }
    long[] hashes = new long[vector.size()];
    if (vector instanceof LongVector longs) {
      Arrays.setAll(hashes, i -> longs.isNull(i) ? 0 : of(longs.form(), longs.values()[i]));
    } else if (vector instanceof DictionaryVector coded) {
      long[] entries = of(coded.dictionary());
      Arrays.setAll(hashes, i -> entries[coded.ids()[i]]);
    } else {
      Arrays.setAll(hashes, i -> of(vector.get(i)));
    }
    return hashes;
  }

  private static long of(@Nullable Object value) {
    Object key = Equality.key(value);
    if (key instanceof BigDecimal whole
        && whole.scale() < 0
        && whole.scale() >= -LongForm.MAX_SCALE) {
      key = whole.setScale(0);
    }
    LongForm form = key == null ? null : LongForm.of(key);
    return key == null || form == null ? Objects.hashCode(key) : of(form, form.pack(key));
  }

  private static long of(LongForm form, long packed) {
    if (form.isFloating()) {
      return Double.longBitsToDouble(packed) == 0 ? 0 : packed;
    }
    long digits = packed;
    for (int scale = form.scale(); scale > 0 && digits % 10 == 0; scale--) {
      digits /= 10;
    }
    return digits;
  }
}
