package io.ringsql.adapter.execute.operator;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.execute.Filtering;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.HeapSize;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.buffer.RowOrder;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.storage.error.SqlState;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlHopTableFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSessionTableFunction;
import org.apache.calcite.sql.SqlWindowTableFunction;
import org.jspecify.annotations.Nullable;

/**
 * The table functions TUMBLE, HOP and SESSION, which add a window's start and end to each row. A
 * row whose time is null is in no window, and is left out. The ends are zoneless timestamps, and
 * TUMBLE and HOP divide the time that the session's clocks show, so that a day starts at midnight.
 */
final class TimeWindows {
  private final String name;
  private final Operator input;
  private final RelDataType inputType;
  private final List<List<Integer>> descriptors = new ArrayList<>();
  private final List<Expression> intervals = new ArrayList<>();
  private final int timeColumn;

  private TimeWindows(RexCall call, RelNode input, OperatorCompiler compiler) {
    this.name = call.getOperator().getName();
    this.input = compiler.compile(input);
    this.inputType = input.getRowType();
    for (RexNode operand : call.getOperands()) {
      if (operand.isA(SqlKind.DESCRIPTOR)) {
        descriptors.add(RelOptUtil.InputFinder.bits(operand).asList());
      } else if (!operand.isA(SqlKind.DEFAULT)) {
        intervals.add(compiler.expressions().compile(operand));
      }
    }
    this.timeColumn = descriptors.get(0).get(0);
  }

  static Operator compile(TableFunctionScan scan, OperatorCompiler compiler) {
    RexCall call = (RexCall) scan.getCall();
    if (!(call.getOperator() instanceof SqlWindowTableFunction)) {
      throw SqlState.UNSUPPORTED.error(
          "The table function %s is not supported", call.getOperator().getName());
    }
    TimeWindows windows = new TimeWindows(call, scan.getInput(0), compiler);
    if (call.getOperator() instanceof SqlSessionTableFunction) {
      return windows.sessions();
    }
    // A tumbling window is one that hops by its own size.
    return windows.hopping(call.getOperator() instanceof SqlHopTableFunction ? 1 : 0);
  }

  /** The intervals are the slide, the size (which may be the same one) and an optional offset. */
  private Operator hopping(int sizeIndex) {
    return execution -> {
      long slide = positiveMillis(0, execution);
      long size = positiveMillis(sizeIndex, execution);
      long offset = intervals.size() > sizeIndex + 1 ? millis(sizeIndex + 1, execution) : 0;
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

  private BufferingOperator sessions() {
    List<RelDataType> types = RelOptUtil.getFieldTypeList(inputType);
    List<RelFieldCollation> fields = new ArrayList<>();
    if (descriptors.size() > 1) {
      descriptors.get(1).forEach(column -> fields.add(new RelFieldCollation(column)));
    }
    RowOrder byKey = new RowOrder(fields, types);
    fields.add(new RelFieldCollation(timeColumn));
    RowOrder byKeyAndTime = new RowOrder(fields, types);
    return (execution, memory) -> {
      long gap = positiveMillis(0, execution);
      ZoneId zone =
          Domain.of(types.get(timeColumn)) == Domain.TIMESTAMPTZ
              ? execution.zone()
              : ZoneOffset.UTC;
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

  private Operator timedRows() {
    return new Filtering(input, (row, execution) -> row[timeColumn] != null);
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

  private long positiveMillis(int index, Execution execution) {
    long millis = millis(index, execution);
    if (millis <= 0) {
      throw SqlState.INVALID_ARGUMENT.error("%s needs an interval of at least 1 ms", name);
    }
    return millis;
  }

  private long millis(int index, Execution execution) {
    if (intervals.get(index).evaluate(Expression.NO_ROW, execution) instanceof Interval interval
        && interval.months() == 0) {
      return interval.length().toMillis();
    }
    throw SqlState.INVALID_ARGUMENT.error(
        "%s needs an interval of days, hours, minutes or seconds", name);
  }
}
