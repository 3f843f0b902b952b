package io.ringsql.adapter.execute.operator;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.RowOperator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.buffer.RowOrder;
import io.ringsql.adapter.execute.memory.HeapSize;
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
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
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
            long time = clockTime(row, execution.zone());
            long latest = time - Math.floorMod(time - offset, slide);
            return LongStream.iterate(latest, start -> start > time - size, start -> start - slide)
                .<@Nullable Object[]>mapToObj(
                    start -> inWindow(row, start, start + size, ZoneOffset.UTC))
                .iterator();
          });
    };
  }

  BufferingOperator sessions(PlanNode.Sessions sessions, Expression gapLength) {
    RowOrder byKey = new RowOrder(sessions.keys());
    RowOrder byKeyAndTime =
        new RowOrder(Stream.concat(sessions.keys().stream(), Stream.of(sessions.time())).toList());
    return (execution, memory) -> {
      long gap = positiveMillis(gapLength, execution);
      ZoneId zone = sessions.ofInstants() ? execution.zone() : ZoneOffset.UTC;
      List<@Nullable Object[]> rows = RowBuffer.readAll(timedRows(), execution, memory);
      byKeyAndTime.sort(rows, execution.cancellation());
      int first = 0;
      for (int next = 1; next <= rows.size(); next++) {
        long end = time(rows.get(next - 1)) + gap;
        if (next == rows.size()
            || time(rows.get(next)) >= end
            || byKey.compare(rows.get(first), rows.get(next)) != 0) {
          long start = time(rows.get(first));
          for (; first < next; first++) {
            memory.reserve(2 * (HeapSize.LIST_SLOT + HeapSize.of(LocalDateTime.MIN)));
            rows.set(first, inWindow(rows.get(first), start, end, zone));
          }
        }
      }
      return Cursor.of(rows);
    };
  }

  private RowOperator timedRows() {
    return execution -> input.rows(execution).filter(row -> row[timeColumn] != null);
  }

  private long time(@Nullable Object[] row) {
    return row[timeColumn] instanceof Instant instant
        ? instant.toEpochMilli()
        : clockTime(row, ZoneOffset.UTC);
  }

  private long clockTime(@Nullable Object[] row, ZoneId zone) {
    Object shown = Conversions.convert(requireNonNull(row[timeColumn]), LocalDateTime.class, zone);
    return ((LocalDateTime) shown).toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  private static @Nullable Object[] inWindow(
      @Nullable Object[] row, long start, long end, ZoneId zone) {
    @Nullable Object[] extended = Arrays.copyOf(row, row.length + 2);
    extended[row.length] = LocalDateTime.ofInstant(Instant.ofEpochMilli(start), zone);
    extended[row.length + 1] = LocalDateTime.ofInstant(Instant.ofEpochMilli(end), zone);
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
