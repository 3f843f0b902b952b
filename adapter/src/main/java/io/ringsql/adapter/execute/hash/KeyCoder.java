package io.ringsql.adapter.execute.hash;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.type.value.Equality;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.DictionaryVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value of one column a long, which is the same just for equal values, however a vector
 * holds them. A value that fits the column's first {@link LongForm} is its own code. Any other is
 * given a number from a range at the low end, which is kept for that.
 */
final class KeyCoder {
  private static final long NULL = Long.MIN_VALUE;

  /** The code of a value that was never added. */
  private static final long UNKNOWN = NULL + 1;

  private static final long LEAST_PACKED = NULL + (1L << Integer.SIZE);
  private static final int LONG_DIGITS = 19;

  private final boolean tellsSpellingsApart;
  private final Map<Object, Long> numbered = new HashMap<>();
  private @Nullable LongForm form;
  private long bytes;

  KeyCoder(boolean tellsSpellingsApart) {
    this.tellsSpellingsApart = tellsSpellingsApart;
  }

  /** Returns the heap that the values which are not their own codes take here. */
  long bytes() {
    return bytes;
  }

  /** The result must not be changed. Without {@code add}, neither is the coder. */
  long[] codes(ColumnVector vector, boolean add) {
    if (vector instanceof LongVector longs) {
      if (form == null && add) {
        form = longs.form();
      }
      if (longs.form().equals(form)) {
        return codesOfLongs(longs, add);
      }
    }
    long[] codes = new long[vector.size()];
    if (vector instanceof DictionaryVector coded) {
      long[] entries = codes(coded.dictionary(), add);
      int[] ids = coded.ids();
      for (int i = 0; i < codes.length; i++) {
        codes[i] = entries[ids[i]];
      }
    } else {
      Arrays.setAll(codes, i -> code(vector.get(i), add));
    }
    return codes;
  }

  private long[] codesOfLongs(LongVector longs, boolean add) {
    long[] values = longs.values();
    long[] codes = values;
    for (int i = 0; i < values.length; i++) {
      // The bits of -0.0 are in the low range too.
      if (values[i] < LEAST_PACKED || longs.isNull(i)) {
        codes = codes == values ? values.clone() : codes;
        codes[i] = code(longs.get(i), add);
      }
    }
    return codes;
  }

  private long code(@Nullable Object given, boolean add) {
    if (given == null) {
      return NULL;
    }
    if (form == null && add) {
      form =
          given instanceof BigDecimal decimal
              ? LongForm.decimal(scaleFor(decimal))
              : LongForm.of(given);
    }
    Object value = tellsSpellingsApart ? given : usualSpelling(given);
    if (form != null && form.equals(LongForm.of(value)) && form.pack(value) >= LEAST_PACKED) {
      return form.pack(value);
    }
    Long number = numbered.get(value);
    if (number == null && add) {
      number = UNKNOWN + 1 + numbered.size();
      numbered.put(value, number);
      bytes += HeapSize.MAP_ENTRY + HeapSize.SMALL_OBJECT + HeapSize.of(value);
    }
    return number == null ? UNKNOWN : number;
  }

  private static int scaleFor(BigDecimal decimal) {
    return Ints.constrainToRange(decimal.scale(), 0, LongForm.MAX_SCALE);
  }

  /** A decimal gets the column's scale if it can have that, so that it may be packed. */
  private Object usualSpelling(Object value) {
    if (value instanceof BigDecimal decimal && form != null && form.isDecimal()) {
      BigDecimal shortest =
          decimal.scale() == form.scale() ? decimal : decimal.stripTrailingZeros();
      if (shortest.scale() <= form.scale()
          && (long) shortest.precision() - shortest.scale() <= LONG_DIGITS) {
        return shortest.setScale(form.scale());
      }
    }
    return requireNonNull(Equality.key(value));
  }
}
