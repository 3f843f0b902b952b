package io.ringsql.storage.cassandra.cql;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.ScalarType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Adjusts the constants that are compared with key columns. SQL allows a constant that the column
 * cannot hold, which CQL refuses. SQL also takes 0.0 and -0.0 as equal, which CQL does not.
 */
public final class KeyConstants {
  private static final char LAST_ASCII = 0x7f;

  /** The types of which Cassandra accepts a value of no bytes, which sorts first and reads null. */
  public static final Set<DataType> EMPTY_IS_NULL =
      Set.of(
          ScalarType.INT,
          ScalarType.BIGINT,
          ScalarType.VARINT,
          ScalarType.DECIMAL,
          ScalarType.FLOAT,
          ScalarType.DOUBLE,
          ScalarType.BOOLEAN,
          ScalarType.INET,
          ScalarType.TIMESTAMP,
          ScalarType.UUID,
          ScalarType.TIMEUUID);

  static final UUID MIN_TIME_UUID = new UUID(0x1000L, 0x8080808080808080L);

  /** One end of a range of a column's values. */
  record End(ByteBuffer value, boolean inclusive) {}

  /** A range of a column's values, in the type's own order. A missing end is open. */
  record Range(@Nullable End low, @Nullable End high) {}

  private KeyConstants() {}

  /** Returns each stored key that equals {@code values}, in stored order. There may be none. */
  public static List<List<ByteBuffer>> equalTo(List<TableColumn> columns, List<Object> values) {
    List<List<ByteBuffer>> keys = List.of(List.of());
    for (int i = 0; i < values.size(); i++) {
      TableColumn column = columns.get(i);
      List<ByteBuffer> spellings = equalTo(column.type(), values.get(i), column.descending());
      List<List<ByteBuffer>> longer = new ArrayList<>(keys.size());
      for (List<ByteBuffer> key : keys) {
        for (ByteBuffer spelling : spellings) {
          List<ByteBuffer> extended = new ArrayList<>(key);
          extended.add(spelling);
          longer.add(extended);
        }
      }
      keys = longer;
    }
    return keys;
  }

  /** Returns the bytes of a partition's key, or null if its columns cannot hold it. */
  public static @Nullable List<ByteBuffer> ofPartition(
      List<TableColumn> columns, List<Object> values) {
    List<ByteBuffer> key = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      key.addAll(stored(columns.get(i).type(), values.get(i)));
    }
    return key.size() == values.size() ? key : null;
  }

  static List<ByteBuffer> equalTo(DataType type, Object value, boolean descending) {
    return isZero(value)
        ? List.of(zero(type, !descending), zero(type, descending))
        : stored(type, value);
  }

  /** Returns a value's bytes, or nothing if a key column of this type cannot hold it. */
  private static List<ByteBuffer> stored(DataType type, Object value) {
    ByteBuffer bytes = canHold(type, value) ? CqlValues.encode(type, value) : null;
    return bytes == null || bytes.remaining() > Limit.KEY_BYTES.maximum()
        ? List.of()
        : List.of(bytes);
  }

  /** Returns the stored values between two constants, or null if there can be none. */
  static @Nullable Range between(
      TableColumn column,
      @Nullable Object low,
      boolean withLow,
      @Nullable Object high,
      boolean withHigh) {
    DataType type = column.type();
    if (CqlValues.holdsForeign(type)) {
      throw SqlState.UNSUPPORTED.error(
          "Column '%s' has the type %s, whose order only Cassandra knows: compare it with = or IN",
          column.name(), type.cqlName());
    }
    End from = EMPTY_IS_NULL.contains(type) ? new End(ByteBuffer.allocate(0), false) : null;
    if (low != null) {
      from = canHold(type, low) ? end(type, low, withLow, withLow) : above(type, low, true);
      if (from == null) {
        return null;
      }
    }
    if (high == null) {
      return new Range(from, null);
    }
    return new Range(
        from,
        canHold(type, high) ? end(type, high, withHigh, !withHigh) : above(type, high, false));
  }

  private static End end(DataType type, Object value, boolean inclusive, boolean negativeZero) {
    return new End(
        isZero(value) ? zero(type, negativeZero) : CqlValues.encode(type, value), inclusive);
  }

  /** Returns the least value above one that the type cannot hold, if there is any. */
  private static @Nullable End above(DataType type, Object value, boolean inclusive) {
    if (value instanceof UUID id) {
      return id.version() == 0 ? end(type, MIN_TIME_UUID, inclusive, false) : null;
    }
    String text = (String) value;
    int last = asciiLength(text) - 1;
    while (last >= 0 && text.charAt(last) == LAST_ASCII) {
      last--;
    }
    return last < 0
        ? null
        : end(type, text.substring(0, last) + (char) (text.charAt(last) + 1), inclusive, false);
  }

  private static boolean canHold(DataType type, Object value) {
    if (type == ScalarType.ASCII) {
      return asciiLength((String) value) == ((String) value).length();
    } else if (type == ScalarType.TIMEUUID) {
      return ((UUID) value).version() == 1;
    }
    return !(type instanceof ForeignType) || CqlValues.isHex(value);
  }

  private static int asciiLength(String text) {
    return (int) text.chars().takeWhile(c -> c <= LAST_ASCII).count();
  }

  public static boolean isZero(Object value) {
    return (value instanceof Float || value instanceof Double)
        && ((Number) value).doubleValue() == 0;
  }

  private static ByteBuffer zero(DataType type, boolean negative) {
    ByteBuffer bytes = ByteBuffer.allocate(type == ScalarType.FLOAT ? Float.BYTES : Double.BYTES);
    return negative ? bytes.put(0, Byte.MIN_VALUE) : bytes;
  }
}
