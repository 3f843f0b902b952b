package io.ringsql.driver.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.result.ValueType;
import io.ringsql.adapter.value.Conversions;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.RowValue;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.NClob;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a row's values as the classes that JDBC's getters return. */
final class JdbcValues {
  private JdbcValues() {}

  /** Returns what {@code getObject} gives. {@code type} is known except inside maps and rows. */
  static @Nullable Object toObject(@Nullable Object value, ValueType type) {
    if (value instanceof Byte || value instanceof Short) {
      return ((Number) value).intValue();
    } else if (value == null || value instanceof Number || value instanceof String) {
      return value;
    } else if (value instanceof Instant instant) {
      return Timestamp.from(instant);
    } else if (value instanceof LocalDateTime zoneless) {
      return Timestamp.from(instant(zoneless));
    } else if (value instanceof LocalDate date) {
      return WallClock.toDate(date, null);
    } else if (value instanceof LocalTime time) {
      return WallClock.toTime(time, null);
    } else if (value instanceof Bytes bytes) {
      return bytes.toArray();
    } else if (value instanceof List<?> list) {
      return new RingArray(elementOf(type), list);
    } else if (value instanceof RowValue row) {
      return new RingStruct(type.jdbcType() == JDBCType.STRUCT ? type.name() : "ROW", row);
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
      map.forEach(
          (key, entry) ->
              converted.put(toObject(key, ValueType.ANY), toObject(entry, ValueType.ANY)));
      return converted;
    }
    return value;
  }

  /** Returns what {@code getObject(column, target)} gives, which is boxed for a primitive class. */
  @SuppressWarnings("unchecked") // The class of int is a Class<Integer>, which cannot cast one.
  static <T> T convert(Object value, ValueType type, Class<T> target) {
    Class<?> boxed =
        target.isPrimitive() ? MethodType.methodType(target).wrap().returnType() : target;
    return (T)
        boxed.cast(
            value instanceof List<?> list && (boxed.isArray() || isCollection(boxed))
                ? elements(list, elementOf(type), boxed)
                : single(value, type, boxed));
  }

  private static boolean isCollection(Class<?> target) {
    return target == List.class || target == Set.class || target == Collection.class;
  }

  private static Object elements(List<?> list, ValueType type, Class<?> target) {
    if (isCollection(target)) {
      Collection<@Nullable Object> all =
          target == Set.class ? new LinkedHashSet<>() : new ArrayList<>();
      list.forEach(element -> all.add(toObject(element, type)));
      return all;
    }
    Class<?> component = target.getComponentType();
    Object array = Array.newInstance(component, list.size());
    int next = 0;
    for (Object element : list) {
      if (element == null && component.isPrimitive()) {
        throw SqlState.INVALID_CAST.error(
            "An array with a NULL cannot be converted to %s[]", component);
      }
      Array.set(array, next++, element == null ? null : convert(element, type, component));
    }
    return array;
  }

  private static Object single(Object value, ValueType type, Class<?> target) {
    if (target == Timestamp.class) {
      return Timestamp.from(instant(value));
    } else if (target == LocalDateTime.class) {
      return LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC);
    } else if (target == OffsetDateTime.class) {
      return instant(value).atOffset(ZoneOffset.UTC);
    } else if (target == ZonedDateTime.class) {
      return instant(value).atZone(ZoneOffset.UTC);
    } else if (target == Calendar.class || target == GregorianCalendar.class) {
      return GregorianCalendar.from(instant(value).atZone(ZoneOffset.UTC));
    } else if (target == java.util.Date.class && value instanceof String) {
      return Timestamp.from(instant(value));
    } else if (target == OffsetTime.class) {
      return as(value, LocalTime.class).atOffset(ZoneOffset.UTC);
    } else if (target == Date.class) {
      return WallClock.toDate(as(value, LocalDate.class), null);
    } else if (target == Time.class) {
      return WallClock.toTime(as(value, LocalTime.class), null);
    } else if (target == byte[].class) {
      return bytes(value);
    } else if (target == Blob.class) {
      return new RingBlob(bytes(value));
    } else if (target == Clob.class || target == NClob.class) {
      return new RingClob(ValueText.format(value, ZoneOffset.UTC));
    } else if (target == BigInteger.class) {
      return as(value, BigDecimal.class).toBigInteger();
    } else if (target == Long.class
        || target == Integer.class
        || target == Short.class
        || target == Byte.class) {
      return Conversions.convert(withoutFraction(value), target, ZoneOffset.UTC);
    }
    Object standard = requireNonNull(toObject(value, type));
    return target.isInstance(standard)
        ? standard
        : Conversions.convert(value, target, ZoneOffset.UTC);
  }

  private static ValueType elementOf(ValueType array) {
    return Objects.requireNonNullElse(array.element(), ValueType.ANY);
  }

  private static byte[] bytes(Object value) {
    return value instanceof String text ? text.getBytes(UTF_8) : as(value, Bytes.class).toArray();
  }

  private static <T> T as(Object value, Class<T> target) {
    return target.cast(Conversions.convert(value, target, ZoneOffset.UTC));
  }

  private static Instant instant(Object value) {
    return as(value, Instant.class);
  }

  /** A cast in SQL rounds, but JDBC's getters drop the fraction, as a cast in Java does. */
  private static Object withoutFraction(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.setScale(0, RoundingMode.DOWN);
    } else if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
      return number < 0 ? Math.ceil(number) : Math.floor(number);
    }
    return value;
  }
}
