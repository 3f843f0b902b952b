package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.BIGINT;
import static io.ringsql.adapter.type.function.Type.DATE;
import static io.ringsql.adapter.type.function.Type.DOUBLE;
import static io.ringsql.adapter.type.function.Type.INT;
import static io.ringsql.adapter.type.function.Type.INTERVAL;
import static io.ringsql.adapter.type.function.Type.MIDNIGHT;
import static io.ringsql.adapter.type.function.Type.TIME;
import static io.ringsql.adapter.type.function.Type.TIMESTAMP;
import static io.ringsql.adapter.type.function.Type.TIMESTAMPS;

import io.ringsql.adapter.type.value.Datetimes;
import io.ringsql.adapter.type.value.Interval;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;

/** The operators on dates, times, timestamps and intervals. */
final class DatetimeArithmetic {
  private DatetimeArithmetic() {}

  static void define(LibraryBuilder library) {
    for (Type<ZonedDateTime> type : TIMESTAMPS) {
      library.addCommutative("+", type, INTERVAL, type, (a, b) -> b.after(a));
      library.add(
          "-",
          type,
          type,
          INTERVAL,
          (a, b) -> Interval.of(Duration.between(b, a)).withHoursAsDays());
      library.add("-", type, INTERVAL, type, (a, b) -> b.negated().after(a));
      library.addCommutative("+", type, TIME, type, (a, b) -> a.plusNanos(b.toNanoOfDay()));
      library.add("-", type, TIME, type, (a, b) -> a.minusNanos(b.toNanoOfDay()));
    }

    library.addCommutative("+", DATE, BIGINT, DATE, (a, days) -> Datetimes.date(a.plusDays(days)));
    library.addCommutative("+", MIDNIGHT, INTERVAL, TIMESTAMP, (a, b) -> b.after(a));
    library.addCommutative("+", MIDNIGHT, TIME, TIMESTAMP, ZonedDateTime::with);
    library.add("-", DATE, DATE, INT, (a, b) -> Math.toIntExact(ChronoUnit.DAYS.between(b, a)));
    library.add("-", DATE, BIGINT, DATE, (a, days) -> Datetimes.date(a.minusDays(days)));
    library.add("-", MIDNIGHT, TIME, TIMESTAMP, (a, b) -> a.minusNanos(b.toNanoOfDay()));
    library.add("-", MIDNIGHT, INTERVAL, TIMESTAMP, (a, b) -> b.negated().after(a));

    library.addCommutative("+", TIME, INTERVAL, TIME, (a, b) -> a.plus(b.time()));
    library.add("-", TIME, TIME, INTERVAL, (a, b) -> Interval.of(Duration.between(b, a)));
    library.add("-", TIME, INTERVAL, TIME, (a, b) -> a.minus(b.time()));

    library.add("+", INTERVAL, INTERVAL, INTERVAL, Interval::plus);
    library.add("-", INTERVAL, INTERVAL, INTERVAL, (a, b) -> a.plus(b.negated()));
    library.add("-", INTERVAL, INTERVAL, Interval::negated);
    library.add("ABS", INTERVAL, INTERVAL, a -> a.length().isNegative() ? a.negated() : a);
    library.addCommutative("*", INTERVAL, DOUBLE, INTERVAL, Interval::multipliedBy);
    library.add("/", INTERVAL, DOUBLE, INTERVAL, Interval::dividedBy);
    library.add("JUSTIFY_HOURS", INTERVAL, INTERVAL, Interval::withHoursAsDays);
    library.add("JUSTIFY_DAYS", INTERVAL, INTERVAL, Interval::withDaysAsMonths);
    library.add(
        "JUSTIFY_INTERVAL",
        INTERVAL,
        INTERVAL,
        a -> Interval.of(a.length()).withHoursAsDays().withDaysAsMonths());
  }
}
