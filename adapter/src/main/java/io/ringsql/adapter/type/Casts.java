package io.ringsql.adapter.type;

import static io.ringsql.adapter.type.RingTypeFactory.parts;
import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.value.ArrayText;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Durations;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.JsonText;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Which types convert to which, and how. */
public final class Casts {
  private static final Converter NONE = (value, zone) -> value;

  /** Converts a value that is not null, in a session's time zone. */
  public interface Converter {
    Object apply(Object value, ZoneId zone);
  }

  private Casts() {}

  /** Returns the conversion of non-null values, or fails if there is none between these types. */
  public static Converter converter(RelDataType from, RelDataType to) {
    Domain source = Domain.of(from);
    Domain target = Domain.of(to);
    if (source == Domain.NULL || from.equals(to)) {
      return NONE;
    } else if (source == target && !source.isScalar()) {
      return nested(from, to);
    } else if (target.isJson()) {
      return toJson(from, to);
    } else if (source == Domain.JSONB && (target.isNumber() || target == Domain.BOOLEAN)) {
      return fromJsonb(target);
    } else if (takesAsWritten(from, to) && RingTypeFactory.dataType(to) != null) {
      DataType column = requireNonNull(RingTypeFactory.dataType(to));
      if (holdsJson(to)) {
        throw mismatch(from, to);
      } else if (source == Domain.TEXT && column instanceof SequenceType.ListOf list) {
        return (value, zone) -> ArrayText.toArray((String) value, list, zone);
      }
      return (value, zone) -> Conversions.toStored(value, column, zone);
    } else if (target == Domain.INTERVAL && converts(source, target)) {
      IntervalFields fields = IntervalFields.of(to);
      return RingTypeFactory.isDuration(from)
          ? (value, zone) -> fields.toInterval(Durations.parse((String) value))
          : (value, zone) -> fields.toInterval(value);
    } else if (source == Domain.INTERVAL && target.isNumber()) {
      IntervalFields fields = IntervalFields.of(from);
      return (value, zone) ->
          Conversions.toNumber(fields.count((Interval) value), target.javaClass());
    } else if (!converts(source, target)) {
      throw mismatch(from, to);
    }
    ScalarType stored = RingTypeFactory.storedType(to);
    if (stored == null
        || target == Domain.BOOLEAN
        || source == Domain.BOOLEAN
        || target == Domain.TIME) {
      return (value, zone) -> Conversions.convert(value, target.javaClass(), zone);
    } else if (stored == RingTypeFactory.storedType(from)) {
      return NONE;
    }
    return target == Domain.TEXT
        ? (value, zone) -> Conversions.toStored(ValueText.format(value, zone), stored, zone)
        : (value, zone) -> Conversions.toStored(value, stored, zone);
  }

  /**
   * Returns what makes a caller's object a value of its SQL type. A Java timestamp may have more
   * digits than the type, and the elements of a Java collection may be of several classes.
   */
  public static Converter conformer(RelDataType type) {
    Domain domain = Domain.of(type);
    return switch (domain) {
      case LIST, MAP, ROW ->
          byParts(type, RingTypeFactory.parts(type).stream().map(Casts::conformer).toList());
      // The range is not checked, so that Instant.MAX can be a bound.
      case TIMESTAMPTZ ->
          (value, zone) ->
              ((Instant) Conversions.convert(value, Instant.class, zone))
                  .truncatedTo(ChronoUnit.MILLIS);
      case TIMESTAMP ->
          (value, zone) ->
              ((LocalDateTime) Conversions.convert(value, LocalDateTime.class, zone))
                  .truncatedTo(ChronoUnit.MICROS);
      default -> (value, zone) -> Conversions.convert(value, domain.javaClass(), zone);
    };
  }

  /** Says whether values of one type are values of the other, as they are. */
  public static boolean isUnchanged(RelDataType from, RelDataType to) {
    Domain domain = Domain.of(from);
    if (domain != Domain.of(to)) {
      return false;
    }
    List<RelDataType> sources = parts(from);
    List<RelDataType> targets = parts(to);
    return sources.size() == targets.size()
        && IntStream.range(0, sources.size())
            .allMatch(i -> isUnchanged(sources.get(i), targets.get(i)));
  }

  private static Converter toJson(RelDataType from, RelDataType to) {
    Domain source = Domain.of(from);
    if (source == Domain.of(to) || source == Domain.JSONB) {
      return NONE;
    } else if (source != Domain.TEXT && source != Domain.JSON) {
      throw mismatch(from, to);
    }
    return Domain.of(to) == Domain.JSON
        ? (value, zone) -> JsonText.checked((String) value)
        : (value, zone) -> JsonText.normalized((String) value);
  }

  /** A column's type would read such parts as plain text, and leave them unchecked. */
  private static boolean holdsJson(RelDataType type) {
    return Domain.of(type).isJson() || parts(type).stream().anyMatch(Casts::holdsJson);
  }

  private static Converter fromJsonb(Domain target) {
    return target == Domain.BOOLEAN
        ? (value, zone) -> Boolean.valueOf(JsonText.scalar((String) value, JsonText.Kind.BOOLEAN))
        : (value, zone) ->
            Conversions.toNumber(
                Conversions.toNumber(
                    JsonText.scalar((String) value, JsonText.Kind.NUMBER), BigDecimal.class),
                target.javaClass());
  }

  private static boolean takesAsWritten(RelDataType from, RelDataType to) {
    Domain source = Domain.of(from);
    return RingTypeFactory.isDuration(to)
        ? source == Domain.TEXT || source == Domain.INTERVAL
        : (source == Domain.UNTYPED && !Domain.of(to).isScalar())
            || (source == Domain.TEXT && Domain.of(to) == Domain.LIST);
  }

  private static boolean converts(Domain source, Domain target) {
    return (target == Domain.TEXT && source != Domain.OTHER)
        || (target.isScalar() && source.common(target) != null)
        || (target == Domain.TIME
            && EnumSet.of(Domain.TIMESTAMP, Domain.TIMESTAMPTZ, Domain.INTERVAL).contains(source))
        || (target == Domain.INTERVAL && (source == Domain.TIME || source.isNumber()))
        || (source == Domain.BOOLEAN && target.isExact())
        || (source.isExact() && target == Domain.BOOLEAN);
  }

  private static Converter nested(RelDataType from, RelDataType to) {
    List<RelDataType> sources = parts(from);
    List<RelDataType> targets = parts(to);
    if (sources.size() != targets.size()) {
      throw mismatch(from, to);
    }
    return byParts(
        to,
        IntStream.range(0, sources.size())
            .mapToObj(i -> converter(sources.get(i), targets.get(i)))
            .toList());
  }

  /** Returns the conversion to a collection or a row that converts each of its parts. */
  public static Converter byParts(RelDataType to, List<Converter> parts) {
    List<String> names = to.isStruct() ? to.getFieldNames() : List.of();
    return switch (Domain.of(to)) {
      case LIST -> (value, zone) -> each((List<?>) value, i -> parts.get(0), zone);
      case ROW ->
          (value, zone) -> new RowValue(names, each(((RowValue) value).fields(), parts::get, zone));
      case MAP ->
          (value, zone) -> {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            ((Map<?, ?>) value)
                .forEach(
                    (k, v) ->
                        map.put(
                            unlessNull(k, parts.get(0), zone), unlessNull(v, parts.get(1), zone)));
            return Collections.unmodifiableMap(map);
          };
      default -> NONE;
    };
  }

  private static List<@Nullable Object> each(
      List<? extends @Nullable Object> values, IntFunction<Converter> converters, ZoneId zone) {
    List<@Nullable Object> converted = new ArrayList<>(values.size());
    for (Object value : values) {
      converted.add(unlessNull(value, converters.apply(converted.size()), zone));
    }
    return Collections.unmodifiableList(converted);
  }

  private static @Nullable Object unlessNull(
      @Nullable Object value, Converter converter, ZoneId zone) {
    return value == null ? null : converter.apply(value, zone);
  }

  private static RingSqlException mismatch(RelDataType from, RelDataType to) {
    return SqlState.TYPE_MISMATCH.error(
        "Cannot cast %s to %s", RingTypeFactory.nameOf(from), RingTypeFactory.nameOf(to));
  }
}
