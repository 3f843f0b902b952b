package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.BIGINT;
import static io.ringsql.adapter.type.function.Type.CALENDAR;
import static io.ringsql.adapter.type.function.Type.DATE;
import static io.ringsql.adapter.type.function.Type.DECIMAL;
import static io.ringsql.adapter.type.function.Type.DOUBLE;
import static io.ringsql.adapter.type.function.Type.INTERVAL;
import static io.ringsql.adapter.type.function.Type.MIDNIGHT;
import static io.ringsql.adapter.type.function.Type.TEXT;
import static io.ringsql.adapter.type.function.Type.TIME;
import static io.ringsql.adapter.type.function.Type.TIMESTAMP;
import static io.ringsql.adapter.type.function.Type.TIMESTAMPTZ;

import io.ringsql.adapter.type.value.Datetimes;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.BiFunction;

/** Takes dates, times, timestamps and intervals apart. A field is passed as text. */
final class DatetimeExtraction {
  private DatetimeExtraction() {}

  static void define(LibraryBuilder library) {
    defineFields(library, TIMESTAMPTZ, DatetimeField::of);
    for (Type<ZonedDateTime> zoneless : List.of(TIMESTAMP, MIDNIGHT)) {
      defineFields(library, zoneless, (field, value) -> field.of(value.toLocalDateTime()));
    }
    defineFields(library, TIME, DatetimeField::of);
    defineFields(library, INTERVAL, DatetimeField::of);
    for (Type<ZonedDateTime> type : CALENDAR) {
      library.add("DAYOFWEEK", type, BIGINT, value -> DatetimeField.DOW.of(value).longValue() + 1);
      library.add("DATE", type, MIDNIGHT, value -> value);
      library.add(
          "LAST_DAY", type, DATE, value -> Datetimes.date(YearMonth.from(value).atEndOfMonth()));
    }
  }

  private static <T> void defineFields(
      LibraryBuilder library, Type<T> type, BiFunction<DatetimeField, T, BigDecimal> reader) {
    BiFunction<String, T, BigDecimal> byName =
        (name, value) -> reader.apply(DatetimeField.named(name), value);
    library.add("EXTRACT", TEXT, type, DECIMAL, byName::apply);
    library.add(
        "DATE_PART", TEXT, type, DOUBLE, (name, value) -> byName.apply(name, value).doubleValue());
    for (String name :
        List.of(
            "YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DAYOFYEAR", "HOUR", "MINUTE", "SECOND")) {
      DatetimeField field = DatetimeField.named(name);
      library.add(name, type, BIGINT, value -> reader.apply(field, value).longValue());
    }
    library.add(
        "DAYOFMONTH", type, BIGINT, value -> reader.apply(DatetimeField.DAY, value).longValue());
  }
}
