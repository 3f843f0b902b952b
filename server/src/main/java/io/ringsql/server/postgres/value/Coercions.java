package io.ringsql.server.postgres.value;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Durations;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.JsonOutput;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Gives a value the class that a writer needs. */
final class Coercions {
  static final long MAX_OID = 0xffff_ffffL;

  private Coercions() {}

  static <T> T as(Object value, Class<T> type, ZoneId zone) {
    return type.cast(type.isInstance(value) ? value : Conversions.convert(value, type, zone));
  }

  /** Returns a whole number in a range. A fraction is refused, not rounded. */
  static long whole(Object value, long minimum, long maximum, PgType type) {
    boolean isWhole =
        value instanceof Integer
            || value instanceof Long
            || value instanceof Short
            || value instanceof Byte;
    long number =
        ((Number) (isWhole ? value : Conversions.toNumber(value, Long.class))).longValue();
    if (number < minimum
        || number > maximum
        || (!isWhole
            && BigDecimal.valueOf(number)
                    .compareTo((BigDecimal) Conversions.toNumber(value, BigDecimal.class))
                != 0)) {
      throw SqlState.NUMBER_OUT_OF_RANGE.error(
          "%s does not fit the type %s", ValueText.excerpt(value), type.sqlName());
    }
    return number;
  }

  /** An OID is unsigned, so a negative INT stands for one of the upper half. */
  static long oid(Object value, PgType type) {
    return whole(value, Integer.MIN_VALUE, MAX_OID, type) & MAX_OID;
  }

  /** Returns an interval or a stored duration, cut to microseconds. */
  static Interval interval(Object value, ZoneId zone) {
    Interval interval =
        value instanceof String text ? Durations.parse(text) : as(value, Interval.class, zone);
    Duration time = interval.time().abs().truncatedTo(ChronoUnit.MICROS);
    return new Interval(
        interval.months(), interval.days(), interval.time().isNegative() ? time.negated() : time);
  }

  /** Returns JSON's text as it is, and a collection or a row as {@code to_json} writes it. */
  static String json(Object value, ZoneId zone) {
    return value instanceof String text ? text : nested(value, zone);
  }

  private static String nested(@Nullable Object value, ZoneId zone) {
    if (value == null) {
      return "null";
    } else if (value instanceof List<?> list) {
      return list.stream().map(element -> nested(element, zone)).collect(joining(",", "[", "]"));
    }
    StringJoiner members = new StringJoiner(",", "{", "}");
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, each) ->
              members.add(
                  JsonOutput.key(key == null ? "null" : key, zone) + ":" + nested(each, zone)));
    } else if (value instanceof RowValue row) {
      for (int i = 0; i < row.names().size(); i++) {
        members.add(
            JsonOutput.key(row.names().get(i), zone) + ":" + nested(row.fields().get(i), zone));
      }
    } else {
      return JsonOutput.scalar(value, zone);
    }
    return members.toString();
  }

  /** Returns the type of a value that was described without one. */
  static PgType typeOf(@Nullable Object value) {
    if (value instanceof List || value instanceof Map || value instanceof RowValue) {
      return PgType.JSON;
    } else if (value instanceof Interval) {
      return PgType.INTERVAL;
    } else if (value instanceof LocalDateTime) {
      return PgType.TIMESTAMP;
    }
    return Arrays.stream(ScalarType.values())
        .filter(type -> type.javaClass().isInstance(value))
        .findFirst()
        .map(PgType::of)
        .orElse(PgType.TEXT);
  }
}
