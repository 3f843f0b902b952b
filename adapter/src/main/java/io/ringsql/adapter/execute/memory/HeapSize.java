package io.ringsql.adapter.execute.memory;

import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.RowKey;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.ConstantVector;
import io.ringsql.storage.vector.DictionaryVector;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that values take on a 64-bit JVM with compressed references. A value that
 * several rows share is counted for each, so the estimate errs on the high side.
 */
public final class HeapSize {
  /** A place in a list, with the slack and the copy that growing or sorting it needs. */
  public static final int LIST_SLOT = 12;

  /** An entry of a linked hash map with its share of the table, but without its key and value. */
  public static final int MAP_ENTRY = 56;

  /** A hash map or set with its first table. */
  public static final int EMPTY_MAP = 160;

  /** A boxed number, a date or the like. */
  public static final int SMALL_OBJECT = 24;

  private static final int ARRAY_HEADER = 16;
  private static final int BATCH_BYTES = 96;
  private static final int COMPACT_DECIMAL_DIGITS = 18;

  private HeapSize() {}

  public static long ofRow(@Nullable Object[] row) {
    long bytes = ofReferences(row.length);
    for (Object value : row) {
      bytes += of(value);
    }
    return bytes;
  }

  /** Measures a batch of rows, or one of columns as {@link RowBatch#compact} leaves it. */
  public static long ofBatch(RowBatch batch) {
    long bytes = BATCH_BYTES;
    if (batch.holdsRows()) {
      for (int i = 0; i < batch.size(); i++) {
        bytes += LIST_SLOT + ofRow(batch.row(i));
      }
      return bytes;
    }
    for (int i = 0; i < batch.width(); i++) {
      bytes += SMALL_OBJECT + ARRAY_HEADER + ofVector(batch.column(i));
    }
    return bytes;
  }

  public static long ofVector(ColumnVector vector) {
    long size = vector.size();
    if (vector instanceof LongVector longs) {
      return size * (Long.BYTES + (longs.nulls() == null ? 0 : 1));
    } else if (vector instanceof DictionaryVector coded) {
      return size * Integer.BYTES + ofVector(coded.dictionary());
    } else if (vector instanceof ConstantVector constant) {
      // Operators that keep rows spell it out.
      return size * Long.BYTES + of(constant.value());
    }
    long bytes = size * Integer.BYTES;
    for (int i = 0; i < size; i++) {
      bytes += of(vector.get(i));
    }
    return bytes;
  }

  /** Returns the size of an array of references, without what they point to. */
  public static long ofReferences(int count) {
    return ARRAY_HEADER + (4L * count + 7) / 8 * 8;
  }

  public static long of(@Nullable Object value) {
    if (value == null || value instanceof Boolean) {
      return 0;
    } else if (value instanceof Integer) {
      return 16;
    } else if (value instanceof String text) {
      return SMALL_OBJECT + ARRAY_HEADER + 2L * text.length();
    } else if (value instanceof Long || value instanceof Double || value instanceof Instant) {
      return SMALL_OBJECT;
    } else if (value instanceof LocalDateTime || value instanceof Interval) {
      return 3 * SMALL_OBJECT;
    } else if (value instanceof BigDecimal decimal) {
      int digits = decimal.precision();
      return digits <= COMPACT_DECIMAL_DIGITS ? 40 : 104 + digits / 2;
    } else if (value instanceof Bytes bytes) {
      return SMALL_OBJECT + ARRAY_HEADER + (long) bytes.length();
    } else if (value instanceof RowKey key) {
      return SMALL_OBJECT + ofRow(key.parts());
    } else if (value instanceof RowValue row) {
      return SMALL_OBJECT + ofElements(row.fields());
    } else if (value instanceof Collection<?> elements) {
      return ofElements(elements);
    } else if (value instanceof Map<?, ?> map) {
      return (long) MAP_ENTRY * map.size() + ofElements(map.keySet()) + ofElements(map.values());
    }
    return 32;
  }

  private static long ofElements(Collection<?> elements) {
    long bytes = SMALL_OBJECT + ofReferences(elements.size());
    for (Object element : elements) {
      bytes += of(element);
    }
    return bytes;
  }
}
