package io.ringsql.adapter.expression;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.value.Conversions;
import io.ringsql.adapter.value.Interval;
import io.ringsql.adapter.value.Numbers;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.jspecify.annotations.Nullable;

/** Which types convert to which, and how. */
public final class Casts {
  private Casts() {}

  /** Returns the conversion of non-null values, or fails if there is none between these types. */
  public static UnaryOperator<Object> converter(RelDataType from, RelDataType to) {
    Domain source = Domain.of(from);
    Domain target = Domain.of(to);
    if (source == Domain.NULL || from.equals(to)) {
      return UnaryOperator.identity();
    } else if (source == target && !source.isScalar()) {
      return nested(from, to);
    } else if (source.isInterval() && source == target) {
      return truncation(to);
    } else if (source.isNumber() && target.isInterval()) {
      BigDecimal unit = qualifier(to).getUnit().multiplier;
      return value -> interval(Numbers.toDecimal((Number) value).multiply(unit), target);
    } else if (source.isInterval() && target.isNumber()) {
      BigDecimal unit = lastUnit(from).multiplier;
      return value -> Conversions.convert(Numbers.divide(size(value), unit), target.javaClass());
    } else if (!converts(source, target)) {
      throw mismatch(from, to);
    }
    ScalarType stored = RingTypeFactory.storedType(to);
    if (stored == null || target == Domain.BOOLEAN || source == Domain.BOOLEAN) {
      return value -> Conversions.convert(value, target.javaClass());
    } else if (stored == RingTypeFactory.storedType(from)) {
      return UnaryOperator.identity();
    }
    return target == Domain.TEXT
        ? value -> Conversions.toStored(ValueText.format(value), stored)
        : value -> Conversions.toStored(value, stored);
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

  private static List<RelDataType> parts(RelDataType type) {
    return switch (Domain.of(type)) {
      case LIST -> List.of(requireNonNull(type.getComponentType()));
      case MAP -> List.of(requireNonNull(type.getKeyType()), requireNonNull(type.getValueType()));
      case ROW -> type.getFieldList().stream().map(RelDataTypeField::getType).toList();
      default -> List.of();
    };
  }

  private static boolean converts(Domain source, Domain target) {
    return (target == Domain.TEXT && source != Domain.OTHER)
        || (target.isScalar() && source.common(target) != null)
        || (source == Domain.TIMESTAMP && target == Domain.TIME)
        || (source == Domain.BOOLEAN && target.isExact())
        || (source.isExact() && target == Domain.BOOLEAN);
  }

  private static UnaryOperator<Object> nested(RelDataType from, RelDataType to) {
    List<RelDataType> sources = parts(from);
    List<RelDataType> targets = parts(to);
    if (sources.size() != targets.size()) {
      throw mismatch(from, to);
    }
    List<UnaryOperator<Object>> parts =
        IntStream.range(0, sources.size())
            .mapToObj(i -> converter(sources.get(i), targets.get(i)))
            .toList();
    List<String> names = to.isStruct() ? to.getFieldNames() : List.of();
    return switch (Domain.of(to)) {
      case LIST -> value -> each((List<?>) value, i -> parts.get(0));
      case ROW -> value -> new RowValue(names, each(((RowValue) value).fields(), parts::get));
      case MAP ->
          value -> {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            ((Map<?, ?>) value)
                .forEach(
                    (k, v) -> map.put(unlessNull(k, parts.get(0)), unlessNull(v, parts.get(1))));
            return Collections.unmodifiableMap(map);
          };
      default -> UnaryOperator.identity();
    };
  }

  private static List<@Nullable Object> each(
      List<? extends @Nullable Object> values, IntFunction<UnaryOperator<Object>> converters) {
    List<@Nullable Object> converted = new ArrayList<>(values.size());
    for (Object value : values) {
      converted.add(unlessNull(value, converters.apply(converted.size())));
    }
    return Collections.unmodifiableList(converted);
  }

  private static @Nullable Object unlessNull(
      @Nullable Object value, UnaryOperator<Object> converter) {
    return value == null ? null : converter.apply(value);
  }

  /** Drops what is finer than the last field of an interval type. */
  private static UnaryOperator<Object> truncation(RelDataType to) {
    TimeUnit last = lastUnit(to);
    if (last == TimeUnit.SECOND) {
      return UnaryOperator.identity();
    }
    return value ->
        interval(size(value).subtract(size(value).remainder(last.multiplier)), Domain.of(to));
  }

  /** Calcite measures its units in months or in milliseconds. */
  private static BigDecimal size(Object interval) {
    return interval instanceof Period period
        ? BigDecimal.valueOf(period.toTotalMonths())
        : Numbers.fitScale(
            Interval.seconds((Duration) interval).movePointRight(3).stripTrailingZeros());
  }

  private static Object interval(BigDecimal size, Domain domain) {
    return domain == Domain.PERIOD
        ? Interval.ofMonths(size)
        : Interval.ofSeconds(size.movePointLeft(3));
  }

  private static TimeUnit lastUnit(RelDataType interval) {
    return interval.getSqlTypeName().getEndUnit();
  }

  private static SqlIntervalQualifier qualifier(RelDataType interval) {
    return requireNonNull(interval.getIntervalQualifier());
  }

  private static RingSqlException mismatch(RelDataType from, RelDataType to) {
    return SqlState.TYPE_MISMATCH.error(
        "Cannot cast %s to %s", RingTypeFactory.nameOf(from), RingTypeFactory.nameOf(to));
  }
}
