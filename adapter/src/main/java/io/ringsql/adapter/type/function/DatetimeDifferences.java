package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.BIGINT;
import static io.ringsql.adapter.type.function.Type.CALENDAR;
import static io.ringsql.adapter.type.function.Type.INTERVAL;
import static io.ringsql.adapter.type.function.Type.MIDNIGHT;
import static io.ringsql.adapter.type.function.Type.TEXT;
import static io.ringsql.adapter.type.function.Type.TIME;
import static io.ringsql.adapter.type.function.Type.TIMESTAMP;
import static io.ringsql.adapter.type.function.Type.TIMESTAMPS;

import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.Zones;
import java.time.Duration;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalUnit;
import java.util.List;

/**
 * Measures between two times, and moves one by a count of units. Days and longer units follow the
 * calendar, and shorter ones the time that passes.
 */
final class DatetimeDifferences {
  private DatetimeDifferences() {}

  static void define(LibraryBuilder library) {
    for (Type<ZonedDateTime> type : CALENDAR) {
      library.add(
          "DATEDIFF",
          TEXT,
          type,
          type,
          BIGINT,
          (unit, from, to) -> boundaries(DatetimeField.named(unit), from, to));
      library.add(
          "DATEDIFF", type, type, BIGINT, (to, from) -> boundaries(DatetimeField.DAY, from, to));
      library.add(
          "TIMESTAMPDIFF",
          TEXT,
          type,
          type,
          BIGINT,
          (unit, from, to) -> from.until(to, DatetimeField.named(unit).unit()));
      library.add("DATEADD", TEXT, BIGINT, type, type, DatetimeDifferences::add);
    }
    for (Type<ZonedDateTime> type : TIMESTAMPS) {
      library.add("TIMESTAMPADD", TEXT, BIGINT, type, type, DatetimeDifferences::add);
      library.add("AGE", type, type, INTERVAL, DatetimeDifferences::age);
      library.add(
          "AGE",
          List.of(type),
          INTERVAL,
          (values, execution) -> {
            ZonedDateTime birth = type.read(values[0], execution);
            LocalDate today = LocalDate.ofInstant(execution.environment().now(), execution.zone());
            return age(Zones.resolve(today.atStartOfDay(), birth.getZone()), birth);
          });
    }
    library.add("TIMESTAMPADD", TEXT, BIGINT, MIDNIGHT, TIMESTAMP, DatetimeDifferences::add);
    library.add(
        "TIMESTAMPADD",
        TEXT,
        BIGINT,
        TIME,
        TIME,
        (unit, count, value) -> value.plus(count, DatetimeField.named(unit).unit()));
    library.add(
        "TIMESTAMPDIFF",
        TEXT,
        TIME,
        TIME,
        BIGINT,
        (unit, from, to) -> from.until(to, DatetimeField.named(unit).unit()));
  }

  private static ZonedDateTime add(String unit, long count, ZonedDateTime start) {
    return DatetimeField.named(unit).plus(start, count);
  }

  /** DATEDIFF counts the boundaries that lie between two times, where TIMESTAMPDIFF measures. */
  private static long boundaries(DatetimeField field, ZonedDateTime from, ZonedDateTime to) {
    TemporalUnit unit = field.unit();
    return unit.isDateBased()
        ? unit.between(field.firstDay(from.toLocalDate()), field.firstDay(to.toLocalDate()))
        : unit.between(field.floor(from), field.floor(to));
  }

  /** Subtracts field by field. A borrowed month is as long as that of the earlier time. */
  private static Interval age(ZonedDateTime end, ZonedDateTime start) {
    if (end.isBefore(start)) {
      return age(start, end).negated();
    }
    long months = YearMonth.from(start).until(YearMonth.from(end), ChronoUnit.MONTHS);
    Duration rest =
        Duration.between(start.toLocalTime(), end.toLocalTime())
            .plusDays(end.getDayOfMonth() - start.getDayOfMonth());
    if (rest.isNegative()) {
      rest = rest.plusDays(start.toLocalDate().lengthOfMonth());
      months--;
    }
    return new Interval(Math.toIntExact(months), 0, rest).withHoursAsDays();
  }
}
