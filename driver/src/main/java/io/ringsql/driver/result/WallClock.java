package io.ringsql.driver.result;

import io.ringsql.storage.error.SqlState;
import java.sql.Date;
import java.sql.Time;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * {@link Date} and {@link Time} are instants that stand for what a calendar shows at that instant:
 * the one that the caller passes, or else the JVM's. Through these conversions a day or a time
 * reads the same whichever zone that is.
 */
public final class WallClock {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private WallClock() {}

  public static LocalDate toLocalDate(Date date, @Nullable Calendar zone) {
    Calendar shown = blank(zone);
    shown.setTime(date);
    int year = shown.get(Calendar.YEAR);
    try {
      return LocalDate.of(
          shown.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
          shown.get(Calendar.MONTH) + 1,
          shown.get(Calendar.DAY_OF_MONTH));
    } catch (DateTimeException e) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          e, "%s is a day only in the Julian calendar", date);
    }
  }

  public static LocalTime toLocalTime(Time time, @Nullable Calendar zone) {
    Calendar shown = blank(zone);
    shown.setTime(time);
    return LocalTime.of(
        shown.get(Calendar.HOUR_OF_DAY),
        shown.get(Calendar.MINUTE),
        shown.get(Calendar.SECOND),
        shown.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
  }

  static Date toDate(LocalDate date, @Nullable Calendar zone) {
    Calendar shown = blank(zone);
    shown.set(date.getYear(), date.getMonthValue() - 1, date.getDayOfMonth());
    return new Date(shown.getTimeInMillis());
  }

  static Time toTime(LocalTime time, @Nullable Calendar zone) {
    Calendar shown = blank(zone);
    shown.set(1970, Calendar.JANUARY, 1, time.getHour(), time.getMinute(), time.getSecond());
    shown.set(Calendar.MILLISECOND, time.getNano() / NANOS_PER_MILLI);
    return new Time(shown.getTimeInMillis());
  }

  /** Takes only the zone from the caller's calendar, which need not be Gregorian. */
  private static Calendar blank(@Nullable Calendar zone) {
    Calendar calendar =
        new GregorianCalendar(
            zone == null ? TimeZone.getDefault() : zone.getTimeZone(), Locale.ROOT);
    calendar.clear();
    return calendar;
  }
}
