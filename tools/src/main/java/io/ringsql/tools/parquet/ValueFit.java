package io.ringsql.tools.parquet;

import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import io.ringsql.tools.load.NewTable;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Fits a file's value to a column's type. Unlike INSERT, it refuses to round to a whole number, to
 * drop a time of day, or to take a number for a time.
 */
final class ValueFit {
  private final ZoneId zone;

  /** A time without an offset is in {@code zone}. */
  ValueFit(ZoneId zone) {
    this.zone = zone;
  }

  static void putOnce(
      Map<@Nullable Object, @Nullable Object> map, @Nullable Object key, @Nullable Object value) {
    if (map.containsKey(key)) {
      throw SqlState.INVALID_DATA.error(
          "A map cannot have the key %s twice", ValueText.excerpt(key));
    }
    map.put(key, value);
  }

  @Nullable Object toStored(@Nullable Object value, DataType type) {
    return value == null ? null : Conversions.toStored(exact(value, type), type, zone);
  }

  /** Returns the value in a form that the conversion takes without loss. */
  private Object exact(Object value, DataType type) {
    if (type instanceof ScalarType scalar) {
      return scalar(value, scalar);
    } else if (type instanceof ForeignType foreign) {
      return foreign.equals(ForeignType.DURATION) ? value : scalar(value, foreign.shownAs());
    } else if (type instanceof SequenceType sequence && value instanceof List<?> list) {
      List<@Nullable Object> elements = new ArrayList<>(list.size());
      list.forEach(element -> elements.add(element(element, sequence.element())));
      return elements;
    } else if (type instanceof MapType map && value instanceof Map<?, ?> given) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      given.forEach((k, v) -> putOnce(entries, element(k, map.key()), element(v, map.value())));
      return entries;
    } else if (type instanceof StructType struct && value instanceof RowValue row) {
      return fields(row, struct);
    } else if (value instanceof String) {
      return value;
    }
    throw mismatch(value, type);
  }

  private @Nullable Object element(@Nullable Object value, DataType type) {
    if (value == null) {
      throw SqlState.INVALID_DATA.error(
          "A collection cannot hold NULL. A TEXT column keeps it as JSON: for a new table, name the column in --text");
    }
    return toStored(value, type);
  }

  /** A tuple takes fields by position, and a user type by name. */
  private List<@Nullable Object> fields(RowValue row, StructType type) {
    List<String> names = type.fieldNames();
    @Nullable Object[] fields = new Object[names.size()];
    BitSet taken = new BitSet();
    for (int i = 0; i < row.fields().size(); i++) {
      String name = row.names().get(i);
      int index =
          type.name() == null
              ? i
              : names.indexOf(names.contains(name) ? name : NewTable.fold(name));
      if (index < 0 || index >= fields.length || taken.get(index)) {
        throw SqlState.TYPE_MISMATCH.error(
            "The fields %s do not fit the fields %s", row.names(), names);
      }
      taken.set(index);
      fields[index] = toStored(row.fields().get(i), type.parts().get(index));
    }
    return Arrays.asList(fields);
  }

  private Object scalar(Object value, ScalarType type) {
    if (type != ScalarType.VARINT && type.javaClass().isInstance(value)) {
      return value;
    }
    return switch (type) {
      // Some programs do not mark their strings as text.
      case TEXT, ASCII, INET ->
          value instanceof Bytes bytes
              ? PrimitiveDecoders.text(bytes.toArray())
              : ValueText.format(value, zone);
      case TINYINT, SMALLINT, INT, BIGINT, VARINT ->
          value instanceof Number number ? whole(number, type) : value;
      // By their text, a double keeps all its digits, and only 0 and 1 are booleans.
      case DECIMAL, BOOLEAN -> value instanceof Number ? ValueText.format(value, zone) : value;
      case UUID, TIMEUUID ->
          value instanceof Bytes bytes && bytes.length() == 2 * Long.BYTES
              ? type.decode(bytes.toArray(), 0, bytes.length())
              : value;
      case DATE, TIME, TIMESTAMP -> datetime(value, type);
      case FLOAT, DOUBLE, BLOB -> value;
    };
  }

  private static Object whole(Number number, ScalarType type) {
    if (number instanceof Long || number instanceof Integer) {
      return number;
    }
    if (number instanceof BigDecimal || Double.isFinite(number.doubleValue())) {
      BigDecimal exact =
          number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.doubleValue());
      if (exact.stripTrailingZeros().scale() <= 0) {
        return exact;
      }
    }
    throw SqlState.INVALID_CAST.error(
        "%s is not a whole number, as %s needs", ValueText.excerpt(number), type);
  }

  private Object datetime(Object value, ScalarType type) {
    boolean hasDate = value instanceof String text ? text.contains("-") : value instanceof Temporal;
    if (value instanceof Number || (type == ScalarType.TIME && hasDate)) {
      throw mismatch(value, type);
    }
    boolean hasTime = value instanceof String text ? text.contains(":") : value instanceof Temporal;
    if (type == ScalarType.DATE
        && hasTime
        && !Conversions.convert(value, LocalTime.class, zone).equals(LocalTime.MIDNIGHT)) {
      throw SqlState.INVALID_DATETIME.error(
          "%s has a time of day, which a DATE would lose", ValueText.excerpt(value));
    }
    return value;
  }

  private static RingSqlException mismatch(Object value, DataType type) {
    return SqlState.TYPE_MISMATCH.error(
        "%s cannot be stored as %s",
        ValueText.excerpt(value), type instanceof ScalarType ? type : type.cqlName());
  }
}
