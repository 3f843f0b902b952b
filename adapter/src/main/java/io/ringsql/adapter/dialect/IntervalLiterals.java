package io.ringsql.adapter.dialect;

import io.ringsql.adapter.value.Interval;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.Locale;
import org.apache.calcite.avatica.util.TimeUnit;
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
    } else if (node instanceof SqlCall call
        && call.getKind() == SqlKind.CAST
        && call.operand(0) instanceof SqlCharStringLiteral text
        && call.operand(1) instanceof SqlDataTypeSpec type
        && type.getTypeName().toString().equalsIgnoreCase(TAG)) {
      return text.getValueAs(String.class);
    }
    return null;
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
    if (call.getKind() != SqlKind.PLUS && call.getKind() != SqlKind.MINUS) {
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
