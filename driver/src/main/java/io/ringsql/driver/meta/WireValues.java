package io.ringsql.driver.meta;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.result.ResultColumn;
import io.ringsql.adapter.result.ValueType;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/** Types and values as Avatica's frames carry them. A type that they lack travels as text. */
final class WireValues {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private WireValues() {}

  static Meta.Signature signature(
      String sql, List<ValueType> parameters, List<ResultColumn> columns) {
    return Meta.Signature.create(
        IntStream.range(0, columns.size()).mapToObj(i -> column(i, columns.get(i))).toList(),
        sql,
        IntStream.range(0, parameters.size())
            .mapToObj(i -> parameter(i, parameters.get(i)))
            .toList(),
        Meta.CursorFactory.LIST,
        columns.isEmpty() ? Meta.StatementType.OTHER_DML : Meta.StatementType.SELECT);
  }

  static List<@Nullable Object> row(@Nullable Object[] values, List<ResultColumn> columns) {
    List<@Nullable Object> row = new ArrayList<>(values.length);
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value instanceof List<?> elements && travelsAsArray(columns.get(i).type())) {
        row.add(elements.stream().map(WireValues::toWire).toList());
      } else {
        row.add(toWire(value));
      }
    }
    return row;
  }

  static List<@Nullable Object> arguments(List<@Nullable TypedValue> values) {
    List<@Nullable Object> arguments = new ArrayList<>(values.size());
    for (TypedValue value : values) {
      if (value == null) {
        throw SqlState.PARAMETER_NOT_SET.error("Parameter %d is not set", arguments.size() + 1);
      }
      arguments.add(fromWire(value));
    }
    return arguments;
  }

  /** Avatica's clients read only flat arrays, and not those of binary strings. */
  private static boolean travelsAsArray(ValueType type) {
    ValueType element = type.element();
    return element != null && element.element() == null && element.jdbcType() != JDBCType.VARBINARY;
  }

  private static @Nullable Object toWire(@Nullable Object value) {
    if (value instanceof Float real) {
      // The Python and Go clients misread a float. Through text, 0.1 stays 0.1.
      return Double.valueOf(real.toString());
    } else if (value == null
        || value instanceof Number
        || value instanceof String
        || value instanceof Boolean) {
      return value;
    } else if (value instanceof Instant instant) {
      return instant.toEpochMilli();
    } else if (value instanceof LocalDateTime zoneless) {
      return zoneless.toInstant(ZoneOffset.UTC).toEpochMilli();
    } else if (value instanceof LocalDate date) {
      return Math.toIntExact(date.toEpochDay());
    } else if (value instanceof LocalTime time) {
      return (int) (time.toNanoOfDay() / NANOS_PER_MILLI);
    } else if (value instanceof Bytes bytes) {
      return bytes.toArray();
    }
    return ValueText.format(value, ZoneOffset.UTC);
  }

  private static @Nullable Object fromWire(TypedValue value) {
    if (value.type == Rep.ARRAY && value.value instanceof List<?> elements) {
      List<@Nullable Object> array = new ArrayList<>(elements.size());
      for (Object element : elements) {
        // Protobuf gives each element a type of its own, and JSON gives one for all.
        array.add(
            fromWire(
                element instanceof TypedValue typed
                    ? typed
                    : TypedValue.ofSerial(
                        Objects.requireNonNullElse(value.componentType, Rep.OBJECT), element)));
      }
      return array;
    }
    return value.value == null ? null : fromWire(value.type, value.toLocal());
  }

  private static Object fromWire(Rep form, Object value) {
    return switch (form) {
      case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE -> Instant.ofEpochMilli(((Number) value).longValue());
      case JAVA_SQL_DATE -> LocalDate.ofEpochDay(((Number) value).longValue());
      case JAVA_SQL_TIME ->
          LocalTime.MIDNIGHT.plusNanos(((Number) value).longValue() * NANOS_PER_MILLI);
      case BYTE_STRING -> Bytes.copyOf(((ByteString) value).getBytes());
      case CHARACTER, PRIMITIVE_CHAR -> value.toString();
      default -> {
        if (value instanceof Number || value instanceof String || value instanceof Boolean) {
          yield value;
        }
        throw SqlState.UNSUPPORTED.error("A parameter of Avatica type %s is not supported", form);
      }
    };
  }

  private static ColumnMetaData column(int index, ResultColumn column) {
    TypeTraits traits = TypeTraits.of(column.type());
    ColumnMetaData.AvaticaType type = type(column.type());
    ResultColumn.Origin origin = column.origin();
    return new ColumnMetaData(
        index,
        /* autoIncrement= */ false,
        /* caseSensitive= */ type.id == Types.VARCHAR,
        /* searchable= */ true,
        /* currency= */ false,
        column.nullable() ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls,
        /* signed= */ traits.numeric(),
        traits.displaySize(),
        column.label(),
        origin == null ? column.label() : origin.column(),
        origin == null ? "" : origin.keyspace(),
        traits.precision(),
        traits.scale(),
        origin == null ? "" : origin.table(),
        /* catalogName= */ "",
        type,
        /* readOnly= */ origin == null,
        /* writable= */ origin != null,
        /* definitelyWritable= */ false,
        type.columnClassName());
  }

  private static AvaticaParameter parameter(int index, ValueType parameter) {
    TypeTraits traits = TypeTraits.of(parameter);
    ColumnMetaData.AvaticaType type = type(parameter);
    return new AvaticaParameter(
        traits.numeric(),
        traits.precision(),
        traits.scale(),
        type.id,
        type.name,
        type.columnClassName(),
        "?" + index);
  }

  private static ColumnMetaData.AvaticaType type(ValueType type) {
    if (travelsAsArray(type)) {
      ColumnMetaData.AvaticaType element = type(requireNonNull(type.element()));
      return ColumnMetaData.array(element, element.name + " ARRAY", Rep.ARRAY);
    }
    Rep form =
        switch (type.jdbcType()) {
          case BOOLEAN -> Rep.BOOLEAN;
          case TINYINT -> Rep.BYTE;
          case SMALLINT -> Rep.SHORT;
          case INTEGER, DATE, TIME -> Rep.INTEGER;
          case BIGINT, TIMESTAMP -> Rep.LONG;
          case REAL, DOUBLE -> Rep.DOUBLE;
          case DECIMAL -> Rep.NUMBER;
          case VARBINARY -> Rep.BYTE_STRING;
          default -> Rep.STRING;
        };
    JDBCType shown =
        switch (form) {
          case STRING -> JDBCType.VARCHAR;
          case DOUBLE -> JDBCType.DOUBLE;
          default -> type.jdbcType();
        };
    return ColumnMetaData.scalar(shown.getVendorTypeNumber(), shown.getName(), form);
  }
}
