package io.ringsql.storage.cassandra.read;

import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.cassandra.cql.CqlValues;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.DictionaryVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.ObjectVector;
import io.ringsql.storage.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one column of an answer into a vector, with no object for each value where the type
 * allows. The values equal those of {@link CqlValues#decode}, which takes all unusual bytes.
 */
final class CqlVectors {
  /** Text is taken not to repeat once this many values, and a quarter of the rest, were new. */
  private static final int FREE_ENTRIES = 256;

  private static final long MAX_MILLIS = Long.MAX_VALUE / 2;

  private CqlVectors() {}

  static ColumnVector decode(DataType type, List<Row> rows, int position) {
    if (type == ScalarType.TEXT || type == ScalarType.ASCII) {
      return text(type, rows, position);
    }
    VectorBuilder values = new VectorBuilder(rows.size());
    for (Row row : rows) {
      ByteBuffer bytes = row.getBytesUnsafe(position);
      if (bytes == null || !(type instanceof ScalarType scalar) || !pack(scalar, bytes, values)) {
        values.add(CqlValues.decode(type, bytes));
      }
    }
    return values.build();
  }

  /** Adds a value as a long, or returns false. */
  private static boolean pack(ScalarType type, ByteBuffer bytes, VectorBuilder values) {
    int at = bytes.position();
    int length = bytes.remaining();
    if (type == ScalarType.BIGINT && length == Long.BYTES) {
      values.add(LongForm.BIGINT, bytes.getLong(at));
    } else if (type == ScalarType.INT && length == Integer.BYTES) {
      values.add(LongForm.INT, bytes.getInt(at));
    } else if (type == ScalarType.DATE && length == Integer.BYTES) {
      // Days are unsigned, with the epoch in the middle.
      values.add(LongForm.DATE, bytes.getInt(at) ^ Integer.MIN_VALUE);
    } else if (type == ScalarType.DOUBLE && length == Double.BYTES) {
      values.add(LongForm.DOUBLE, Double.doubleToLongBits(bytes.getDouble(at)));
    } else if (type == ScalarType.FLOAT && length == Float.BYTES) {
      values.add(LongForm.FLOAT, Double.doubleToLongBits(bytes.getFloat(at)));
    } else if (type == ScalarType.TIMESTAMP && length == Long.BYTES && isUsual(bytes.getLong(at))) {
      values.add(LongForm.INSTANT, bytes.getLong(at));
    } else {
      return type == ScalarType.DECIMAL && packDecimal(bytes, values);
    }
    return true;
  }

  private static boolean isUsual(long millis) {
    return -MAX_MILLIS < millis && millis < MAX_MILLIS;
  }

  /** A decimal is its scale, and then its digits in two's complement. */
  private static boolean packDecimal(ByteBuffer bytes, VectorBuilder values) {
    int first = bytes.position() + Integer.BYTES;
    if (first >= bytes.limit() || bytes.limit() - first > Long.BYTES) {
      return false;
    }
    int scale = bytes.getInt(bytes.position());
    if (scale < 0 || scale > LongForm.MAX_SCALE) {
      return false;
    }
    long digits = bytes.get(first);
    for (int i = first + 1; i < bytes.limit(); i++) {
      digits = digits << Byte.SIZE | Byte.toUnsignedLong(bytes.get(i));
    }
    values.add(LongForm.decimal(scale), digits);
    return true;
  }

  private static ColumnVector text(DataType type, List<Row> rows, int position) {
    Map<@Nullable ByteBuffer, Integer> known = new HashMap<>();
    List<@Nullable Object> entries = new ArrayList<>();
    int[] ids = new int[rows.size()];
    int coded = 0;
    for (; coded < ids.length && entries.size() <= FREE_ENTRIES + coded / 4; coded++) {
      ByteBuffer bytes = rows.get(coded).getBytesUnsafe(position);
      Integer id = known.get(bytes);
      if (id == null) {
        id = entries.size();
        known.put(bytes, id);
        entries.add(CqlValues.decode(type, bytes));
      }
      ids[coded] = id;
    }
    if (coded == ids.length && 2 * entries.size() <= coded) {
      return new DictionaryVector(new ObjectVector(entries.toArray()), ids);
    }
    @Nullable Object[] values = new Object[ids.length];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          i < coded
              ? entries.get(ids[i])
              : CqlValues.decode(type, rows.get(i).getBytesUnsafe(position));
    }
    return new ObjectVector(values);
  }
}
