package io.ringsql.adapter.dialect;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.value.Interval;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Turns an interval that names its units in its text, as {@code '7 days'} does, into SQL's form.
 */
final class IntervalLiterals {
  /** The parser's tag on such a literal, and the name of its type in a cast. */
  static final String TAG = "INTERVAL";

  static final SqlIntervalQualifier MONTHS =
      new SqlIntervalQualifier(TimeUnit.MONTH, null, SqlParserPos.ZERO);
  private static final SqlIntervalQualifier DAYS_TO_SECONDS =
      new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO);

  private IntervalLiterals() {}

  /** Returns the text of such an interval, written as a literal or as a cast of one, or null. */
  static @Nullable String textOf(SqlNode node) {
    if (node instanceof SqlUnknownLiteral literal && literal.tag.equals(TAG)) {
      return literal.getValue();
    }
    return isCast(node) && ((SqlCall) node).operand(0) instanceof SqlCharStringLiteral text
        ? text.getValueAs(String.class)
        : null;
  }

  /** Says whether a node is a cast to INTERVAL with no qualifier. */
  private static boolean isCast(SqlNode node) {
    return node.getKind() == SqlKind.CAST
        && ((SqlCall) node).operand(1) instanceof SqlDataTypeSpec type
        && type.getTypeName().toString().equalsIgnoreCase(TAG);
  }

  /**
   * Normalizes {@code t + x::interval}, where only the value of x tells whether it counts months.
   * Returns null for any other call.
   */
  static @Nullable SqlNode sumWithCast(SqlCall call, UnaryOperator<SqlNode> normalizer) {
    if (!isSum(call) || !isCast(call.operand(1)) || textOf(call.operand(1)) != null) {
      return null;
    }
    String routine = call.getKind() + "_INTERVAL";
    Construct.Builder sum =
        (builder, operands) -> {
          RexNode start = operands.get(0);
          RexNode length = operands.get(1);
          Domain from = Domain.of(start.getType());
          Domain by = Domain.of(length.getType());
          if ((from == Domain.DATE || from == Domain.TIMESTAMP)
              && by.common(Domain.TEXT) == Domain.TEXT) {
            return builder.apply(routine, start, length);
          }
          RexNode interval =
              by.isInterval()
                  ? length
                  : builder.cast(length, builder.types().typeFor(Domain.DURATION, true), false);
          return builder.makeCall(call.getOperator(), start, interval);
        };
    return new Construct(routine, sum)
        .createCall(
            call.getParserPosition(),
            normalizer.apply(call.operand(0)),
            normalizer.apply(call.<SqlCall>operand(1).operand(0)));
  }

  private static boolean isSum(SqlCall call) {
    return call.getKind() == SqlKind.PLUS || call.getKind() == SqlKind.MINUS;
  }

  static SqlNode parse(String text, SqlNode where) {
    Interval interval = Errors.at(where, () -> Interval.parse(text));
    if (isMixed(interval)) {
      throw Errors.at(
          where,
          SqlState.UNSUPPORTED.error(
              "An interval of both months and days can only be added or subtracted, as in t + INTERVAL %s",
              ValueText.excerpt(text)));
    }
    SqlParserPos position = where.getParserPosition();
    return interval.countsMonths() && interval.duration().isZero()
        ? months(interval, position)
        : duration(interval, position);
  }

  /** Rewrites {@code t + '1 month 2 days'} as two steps, or returns null for any other call. */
  static @Nullable SqlNode splitSum(SqlCall call) {
    if (!isSum(call)) {
      return null;
    }
    int side = call.getKind() == SqlKind.PLUS && textOf(call.operand(1)) == null ? 0 : 1;
    String text = textOf(call.operand(side));
    Interval interval = text == null ? null : Errors.at(call, () -> Interval.parse(text));
    if (interval == null || !isMixed(interval)) {
      return null;
    }
    SqlParserPos position = call.getParserPosition();
    SqlNode moved =
        call.getOperator().createCall(position, call.operand(1 - side), months(interval, position));
    return call.getOperator().createCall(position, moved, duration(interval, position));
  }

  private static boolean isMixed(Interval interval) {
    return !interval.months().isZero() && !interval.duration().isZero();
  }

  private static SqlNode months(Interval interval, SqlParserPos position) {
    long months = interval.months().toTotalMonths();
    return SqlLiteral.createInterval(
        months < 0 ? -1 : 1, Long.toString(Math.abs(months)), MONTHS, position);
  }

  private static SqlNode duration(Interval interval, SqlParserPos position) {
    Duration size = interval.duration().abs();
    String text =
        String.format(
            Locale.ROOT,
            "%d %d:%d:%d.%03d",
            size.toDays(),
            size.toHoursPart(),
            size.toMinutesPart(),
            size.toSecondsPart(),
            size.toMillisPart());
    return SqlLiteral.createInterval(
        interval.duration().isNegative() ? -1 : 1, text, DAYS_TO_SECONDS, position);
  }
}
