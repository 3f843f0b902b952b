package io.ringsql.storage.cassandra.cql;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts values to and from the bytes that Cassandra holds. These are the types' own encoding,
 * with two exceptions at any depth: a foreign type is converted, and a zero-length number reads as
 * null.
 */
public final class CqlValues {
  private static final ScalarType RAW = ScalarType.BLOB;
  private static final Pattern HEX = Pattern.compile("0x(?:[0-9a-f]{2})*+");

  private CqlValues() {}

  public static ByteBuffer encode(DataType type, Object value) {
    return ByteBuffer.wrap(toBytes(type, value));
  }

  /** Returns the bytes of each of {@code values}, which belong to the leading {@code columns}. */
  public static List<ByteBuffer> encode(List<TableColumn> columns, List<Object> values) {
    List<ByteBuffer> encoded = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      encoded.add(encode(columns.get(i).type(), values.get(i)));
    }
    return encoded;
  }

  public static @Nullable Object decode(DataType type, @Nullable ByteBuffer bytes) {
    if (bytes == null) {
      return null;
    }
    return bytes.hasArray()
        ? decode(type, bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining())
        : decode(type, ByteUtils.getArray(bytes), 0, bytes.remaining());
  }

  static boolean holdsForeign(DataType type) {
    return !(type instanceof ScalarType)
        && (type instanceof ForeignType || type.parts().stream().anyMatch(CqlValues::holdsForeign));
  }

  /** Says whether {@code value} is the text of some value of a custom type. */
  static boolean isHex(Object value) {
    return HEX.matcher((String) value).matches();
  }

  private static byte[] toBytes(DataType type, Object value) {
    if (!holdsForeign(type) || type.equals(ForeignType.COUNTER)) {
      return type.encode(value);
    } else if (type.equals(ForeignType.DURATION)) {
      return durationBytes((String) value);
    } else if (type instanceof ForeignType) {
      if (!isHex(value)) {
        throw SqlState.INVALID_CAST.error(
            "A value of type %s is written as its bytes, such as '0xcafe'", type.cqlName());
      }
      return HexFormat.of().parseHex(((String) value).substring(2));
    } else if (type instanceof MapType map) {
      List<Object> flat = map.keysAndValues(value);
      ByteBuffer parts = ByteBuffer.wrap(rawList().encode(convert(flat, map, CqlValues::toRaw)));
      // A map is laid out as the list of its keys and values, but counts pairs.
      return parts.putInt(0, flat.size() / 2).array();
    } else if (value instanceof RowValue row) {
      List<@Nullable Object> fields = convert(row.fields(), type, CqlValues::toRaw);
      return withRawParts(type).encode(new RowValue(row.names(), fields));
    }
    return withRawParts(type).encode(convert((List<?>) value, type, CqlValues::toRaw));
  }

  private static @Nullable Object decode(DataType type, byte[] bytes, int offset, int length) {
    if (length == 0 && !hasEmptyValue(type)) {
      return null;
    } else if (type instanceof ScalarType
        || type.equals(ForeignType.COUNTER)
        || (type instanceof SequenceType.VectorOf && !holdsForeign(type))) {
      return type.decode(bytes, offset, length);
    } else if (type.equals(ForeignType.DURATION)) {
      return durationText(ByteBuffer.wrap(bytes, offset, length));
    } else if (type instanceof ForeignType) {
      return Bytes.copyOf(bytes, offset, length).toString();
    }
    Object raw = withRawParts(type).decode(bytes, offset, length);
    if (raw instanceof RowValue row) {
      return new RowValue(row.names(), convert(row.fields(), type, CqlValues::fromRaw));
    } else if (raw instanceof Map<?, ?> entries) {
      MapType map = (MapType) type;
      Map<@Nullable Object, @Nullable Object> decoded = new LinkedHashMap<>();
      entries.forEach(
          (key, value) -> decoded.put(fromRaw(map.key(), key), fromRaw(map.value(), value)));
      return Collections.unmodifiableMap(decoded);
    }
    return convert((List<?>) raw, type, CqlValues::fromRaw);
  }

  private static boolean hasEmptyValue(DataType type) {
    return type == ScalarType.TEXT
        || type == ScalarType.ASCII
        || type == ScalarType.BLOB
        || type instanceof StructType;
  }

  private static DataType rawList() {
    return new SequenceType.ListOf(RAW, true);
  }

  /** Returns a type that is laid out as {@code nested} is, and leaves each part as its bytes. */
  private static DataType withRawParts(DataType nested) {
    if (nested instanceof StructType struct) {
      List<DataType> parts = Collections.nCopies(struct.parts().size(), RAW);
      return new StructType(struct.name(), struct.fieldNames(), parts, true);
    } else if (nested instanceof SequenceType.VectorOf vector) {
      return new SequenceType.VectorOf(RAW, vector.dimension());
    }
    return nested instanceof MapType ? new MapType(RAW, RAW, true) : rawList();
  }

  private interface Conversion {
    @Nullable Object apply(DataType type, @Nullable Object part);
  }

  private static List<@Nullable Object> convert(
      List<? extends @Nullable Object> parts, DataType nested, Conversion conversion) {
    List<DataType> types = nested.parts();
    List<@Nullable Object> converted = new ArrayList<>(parts.size());
    for (int i = 0; i < parts.size(); i++) {
      converted.add(conversion.apply(types.get(i % types.size()), parts.get(i)));
    }
    return Collections.unmodifiableList(converted);
  }

  private static @Nullable Object toRaw(DataType type, @Nullable Object part) {
    return part == null ? null : Bytes.copyOf(toBytes(type, part));
  }

  private static @Nullable Object fromRaw(DataType type, @Nullable Object part) {
    return part instanceof Bytes raw ? decode(type, raw.toArray(), 0, raw.length()) : null;
  }

  private static byte[] durationBytes(String text) {
    try {
      CqlDuration duration = CqlDuration.from(text);
      return ByteUtils.getArray(TypeCodecs.DURATION.encode(duration, ProtocolVersion.DEFAULT));
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw SqlState.INVALID_CAST.error(e, "'%s' is not a duration, such as '1h30m'", text);
    }
  }

  private static String durationText(ByteBuffer bytes) {
    String text = String.valueOf(TypeCodecs.DURATION.decode(bytes, ProtocolVersion.DEFAULT));
    return text.isEmpty() ? "0s" : text;
  }
}
