package io.ringsql.adapter.function;

import static io.ringsql.adapter.function.Type.BIGINT;
import static io.ringsql.adapter.function.Type.DATE;
import static io.ringsql.adapter.function.Type.DECIMAL;
import static io.ringsql.adapter.function.Type.DOUBLE;
import static io.ringsql.adapter.function.Type.DURATION;
import static io.ringsql.adapter.function.Type.INT;
import static io.ringsql.adapter.function.Type.PERIOD;
import static io.ringsql.adapter.function.Type.TEXT;
import static io.ringsql.adapter.function.Type.TIME;
import static io.ringsql.adapter.function.Type.TIMESTAMP;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.value.Datetimes;
import io.ringsql.adapter.value.Interval;
import io.ringsql.adapter.value.Numbers;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The operators on dates, times, timestamps and intervals. A day is always 24 hours, in UTC. */
final class DatetimeArithmetic {
  private DatetimeArithmetic() {}

  static void define(Definitions library) {
    library.add("+", (types, operands) -> bindWholeDays(types, operands, 0, 1));
    library.add("+", (types, operands) -> bindWholeDays(types, operands, 1, 1));
    library.add("-", (types, operands) -> bindWholeDays(types, operands, 0, -1));

    library.addCommutative(
        "+", TIMESTAMP, DURATION, TIMESTAMP, (a, b) -> Datetimes.timestamp(a.plus(b)));
    library.addCommutative(
        "+",
        TIMESTAMP,
        PERIOD,
        TIMESTAMP,
        (a, b) -> Datetimes.timestamp(Datetimes.inUtc(a).plus(b)));
    library.addCommutative("+", DATE, BIGINT, DATE, (a, days) -> Datetimes.date(a.plusDays(days)));
    library.addCommutative("+", DATE, PERIOD, DATE, (a, b) -> Datetimes.date(a.plus(b)));
    library.addCommutative("+", DATE, TIME, TIMESTAMP, (a, b) -> Datetimes.timestamp(a.atTime(b)));
    library.addCommutative("+", TIME, DURATION, TIME, LocalTime::plus);

    library.add("-", TIMESTAMP, TIMESTAMP, DURATION, (a, b) -> Duration.between(b, a));
    library.add("-", TIMESTAMP, DURATION, TIMESTAMP, (a, b) -> Datetimes.timestamp(a.minus(b)));
    library.add(
        "-",
        TIMESTAMP,
        PERIOD,
        TIMESTAMP,
        (a, b) -> Datetimes.timestamp(Datetimes.inUtc(a).minus(b)));
    library.add("-", DATE, DATE, INT, (a, b) -> Math.toIntExact(ChronoUnit.DAYS.between(b, a)));
    library.add("-", DATE, BIGINT, DATE, (a, days) -> Datetimes.date(a.minusDays(days)));
    library.add("-", DATE, PERIOD, DATE, (a, b) -> Datetimes.date(a.minus(b)));
    library.add("-", TIME, TIME, DURATION, (a, b) -> Duration.between(b, a));
    library.add("-", TIME, DURATION, TIME, LocalTime::minus);

    library.add(
        "PLUS_INTERVAL", TIMESTAMP, TEXT, TIMESTAMP, (a, text) -> move(a, Interval.parse(text), 1));
    library.add(
        "MINUS_INTERVAL",
        TIMESTAMP,
        TEXT,
        TIMESTAMP,
        (a, text) -> move(a, Interval.parse(text), -1));

    defineInterval(library, DURATION, Interval::seconds, Interval::ofSeconds);
    defineInterval(
        library, PERIOD, period -> BigDecimal.valueOf(period.toTotalMonths()), Interval::ofMonths);
  }

  private static Instant move(Instant start, Interval interval, int sign) {
    return Datetimes.timestamp(
        Datetimes.inUtc(start)
            .plus(interval.months().multipliedBy(sign))
            .plus(interval.duration().multipliedBy(sign)));
  }

  /** An interval computes as the number of its smallest unit. */
  private static <T> void defineInterval(
      Definitions library,
      Type<T> type,
      Function<T, BigDecimal> size,
      Function<BigDecimal, T> make) {
    library.add("+", type, type, type, (a, b) -> make.apply(size.apply(a).add(size.apply(b))));
    library.add("-", type, type, type, (a, b) -> make.apply(size.apply(a).subtract(size.apply(b))));

    library.add("-", type, type, a -> make.apply(size.apply(a).negate()));
    library.add("ABS", type, type, a -> make.apply(size.apply(a).abs()));
    library.addCommutative(
        "*", type, DECIMAL, type, (a, b) -> make.apply(size.apply(a).multiply(Numbers.bounded(b))));
    library.addCommutative(
        "*",
        type,
        DOUBLE,
        type,
        (a, b) -> make.apply(size.apply(a).multiply(Numbers.toDecimal(b))));
    library.add("/", type, DECIMAL, type, (a, b) -> make.apply(Numbers.divide(size.apply(a), b)));
    library.add(
        "/",
        type,
        DOUBLE,
        type,
        (a, b) -> make.apply(Numbers.divide(size.apply(a), Numbers.toDecimal(b))));
  }

  /** A date moved by an INTERVAL DAY stays a date. Any finer interval makes it a timestamp. */
  private static @Nullable Binding bindWholeDays(
      RingTypeFactory types, List<RelDataType> operands, int date, int sign) {
    if (operands.size() != 2
        || Domain.of(operands.get(date)) != Domain.DATE
        || operands.get(1 - date).getSqlTypeName() != SqlTypeName.INTERVAL_DAY) {
      return null;
    }
    return new Binding(
        operands,
        types.typeFor(Domain.DATE, true),
        inputs ->
            FixedOverload.strict(
                inputs,
                Domain.DATE,
                (values, execution) ->
                    Datetimes.date(
                        DATE.cast(values[date])
                            .plusDays(sign * DURATION.cast(values[1 - date]).toDays()))));
  }
}
