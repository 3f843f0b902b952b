package io.ringsql.adapter.execute.operator;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.RowOperator;
import io.ringsql.adapter.execute.window.SessionWindows;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.storage.error.SqlState;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The table functions TUMBLE, HOP and SESSION, which add a window's start and end to each row. A
 * row whose time is null is in no window, and is left out. The start and end are zoneless
 * timestamps. TUMBLE and HOP work in the session's local time, so that a day starts at midnight.
 */
record TimeWindows(String name, Operator input, int timeColumn) {

  RowOperator hopping(
      Expression slideLength, Expression sizeLength, @Nullable Expression offsetLength) {
    return execution -> {
      long slide = positiveMillis(slideLength, execution);
      long size = positiveMillis(sizeLength, execution);
      long offset = offsetLength == null ? 0 : millis(offsetLength, execution);
      return new Expansion(
          timedRows(),
          execution,
          row -> {
            long time = clockTime(requireNonNull(row[timeColumn]), execution.zone());
            long latest = time - Math.floorMod(time - offset, slide);
            return LongStream.iterate(latest, start -> start > time - size, start -> start - slide)
                .<@Nullable Object[]>mapToObj(start -> inWindow(row, start, start + size))
                .iterator();
          });
    };
  }

  Operator sessions(PlanNode.Sessions sessions, Expression gapLength) {
    return execution -> {
      long gap = positiveMillis(gapLength, execution);
      ZoneId zone = sessions.ofInstants() ? execution.zone() : ZoneOffset.UTC;
      return new SessionWindows(timeColumn, TimeWindows::time, gap, zone)
          .of(timedRows().open(execution), sessions, execution);
    };
  }

  private RowOperator timedRows() {
    return execution -> input.rows(execution).filter(row -> row[timeColumn] != null);
  }

  private static long time(Object value) {
    return value instanceof Instant instant
        ? instant.toEpochMilli()
        : clockTime(value, ZoneOffset.UTC);
  }

  private static long clockTime(Object value, ZoneId zone) {
    Object shown = Conversions.convert(value, LocalDateTime.class, zone);
    return ((LocalDateTime) shown).toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  private static @Nullable Object[] inWindow(@Nullable Object[] row, long start, long end) {
    @Nullable Object[] extended = Arrays.copyOf(row, row.length + 2);
    extended[row.length] = LocalDateTime.ofInstant(Instant.ofEpochMilli(start), ZoneOffset.UTC);
    extended[row.length + 1] = LocalDateTime.ofInstant(Instant.ofEpochMilli(end), ZoneOffset.UTC);
    return extended;
  }

  private long positiveMillis(Expression length, Execution execution) {
    long millis = millis(length, execution);
    if (millis <= 0) {
      throw SqlState.INVALID_ARGUMENT.error("%s needs an interval of at least 1 ms", name);
    }
    return millis;
  }

  private long millis(Expression length, Execution execution) {
    if (length.evaluate(Expression.NO_ROW, execution) instanceof Interval interval
        && interval.months() == 0) {
      return interval.length().toMillis();
    }
    throw SqlState.INVALID_ARGUMENT.error(
        "%s needs an interval of days, hours, minutes or seconds", name);
  }
}
