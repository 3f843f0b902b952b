package io.ringsql.driver.meta;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.JDBCType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/** One execution's values as Avatica's messages carry them, in the types of {@link WireTypes}. */
final class AvaticaValues {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private final WireTypes types;
  private final ClientClock clock;
  private final ZoneId sessionZone;

  AvaticaValues(WireTypes types, ClientZones zones) {
    this.types = types;
    this.clock = new ClientClock(types.kind(), zones.clock());
    this.sessionZone = zones.session();
  }

  List<@Nullable Object> row(@Nullable Object[] values, List<ResultColumn> columns) {
    List<@Nullable Object> row = new ArrayList<>(values.length);
    for (int i = 0; i < values.length; i++) {
      ResultColumn column = columns.get(i);
      if (values[i] instanceof List<?> elements && types.travelsAsArray(column.type())) {
        row.add(array(elements, column));
      } else {
        row.add(toWire(values[i], column.type()));
      }
    }
    return row;
  }

  /** Reads {@code values}, for parameters of which the leading ones may have known types. */
  List<@Nullable Object> arguments(List<@Nullable TypedValue> values, List<ValueType> parameters) {
    List<@Nullable Object> arguments = new ArrayList<>(values.size());
    for (TypedValue value : values) {
      int index = arguments.size();
      if (value == null) {
        throw SqlState.PARAMETER_NOT_SET.error("Parameter %d is not set", index + 1);
      }
      arguments.add(
          fromWire(value, index < parameters.size() ? parameters.get(index) : ValueType.ANY));
    }
    return arguments;
  }

  private List<@Nullable Object> array(List<?> elements, ResultColumn column) {
    ValueType type = requireNonNull(column.type().element());
    List<@Nullable Object> array = new ArrayList<>(elements.size());
    for (Object element : elements) {
      if (element == null && types.kind() == ClientKind.PYTHON) {
        throw SqlState.UNSUPPORTED.error(
            "The array %s holds a NULL, which phoenixdb would read as zero or as empty text",
            column.label());
      }
      array.add(toWire(element, type));
    }
    return array;
  }

  private @Nullable Object toWire(@Nullable Object value, ValueType type) {
    if (value == null || value instanceof String) {
      return value;
    } else if (type.jdbcType() == JDBCType.OTHER) {
      return ValueText.format(value, sessionZone);
    } else if (value instanceof Float real) {
      // The Python and Go clients misread a float. Through text, 0.1 stays 0.1.
      return Double.valueOf(real.toString());
    } else if (value instanceof Number || value instanceof Boolean) {
      return value;
    } else if (value instanceof Instant instant) {
      return ClientClock.count(clock.shownAt(instant));
    } else if (value instanceof LocalDateTime zoneless) {
      return ClientClock.count(zoneless);
    } else if (value instanceof LocalDate date) {
      return Math.toIntExact(date.toEpochDay());
    } else if (value instanceof LocalTime time) {
      return (int) (time.toNanoOfDay() / NANOS_PER_MILLI);
    } else if (value instanceof Bytes bytes) {
      return bytes.toArray();
    }
    return ValueText.format(value, sessionZone);
  }

  private @Nullable Object fromWire(TypedValue value, ValueType type) {
    if (value.type == Rep.ARRAY && value.value instanceof List<?> elements) {
      // Protobuf gives each element a type of its own, and JSON gives one for all.
      String form = Objects.requireNonNullElse(value.componentType, Rep.OBJECT).name();
      List<@Nullable Object> array = new ArrayList<>(elements.size());
      for (Object element : elements) {
        array.add(
            fromWire(
                element instanceof TypedValue typed ? typed : TypedValue.create(form, element),
                Objects.requireNonNullElse(type.element(), type)));
      }
      return array;
    }
    return value.value == null ? null : fromWire(value.type, value.toLocal(), type);
  }

  private Object fromWire(Rep form, Object value, ValueType type) {
    return switch (form) {
      case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE -> {
        LocalDateTime shown = ClientClock.shown(((Number) value).longValue());
        yield type.javaClass() == LocalDateTime.class ? shown : clock.instantOf(shown);
      }
      case JAVA_SQL_DATE -> LocalDate.ofEpochDay(((Number) value).longValue());
      case JAVA_SQL_TIME ->
          LocalTime.MIDNIGHT.plusNanos(((Number) value).longValue() * NANOS_PER_MILLI);
      case BYTE_STRING -> Bytes.copyOf(((ByteString) value).getBytes());
      case CHARACTER, PRIMITIVE_CHAR -> value.toString();
      default -> {
        if (value instanceof BigInteger whole) {
          yield new BigDecimal(whole);
        } else if (value instanceof Number || value instanceof String || value instanceof Boolean) {
          yield value;
        }
        throw SqlState.UNSUPPORTED.error("A parameter of Avatica type %s is not supported", form);
      }
    };
  }
}
