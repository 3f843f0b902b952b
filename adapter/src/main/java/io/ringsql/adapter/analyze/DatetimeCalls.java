package io.ringsql.adapter.analyze;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The calls on dates and times that have a syntax of their own. */
public final class DatetimeCalls {
  private static final SqlIntervalQualifier MONTHS =
      new SqlIntervalQualifier(TimeUnit.MONTH, null, SqlParserPos.ZERO);

  private final UnaryOperator<SqlNode> normalizer;

  DatetimeCalls(UnaryOperator<SqlNode> normalizer) {
    this.normalizer = normalizer;
  }

  /** Returns null for any other call. */
  @Nullable SqlNode normalize(String name, SqlCall call) {
    if (call.getOperator().equals(SqlStdOperatorTable.MINUS_DATE)) {
      return difference(call);
    }
    return switch (name) {
      case "AT TIME ZONE" ->
          FunctionCalls.routine(
              "TIMEZONE",
              call.getParserPosition(),
              List.of(normalizer.apply(call.operand(1)), normalizer.apply(call.operand(0))));
      case "DATEADD", "DATEDIFF" -> call.operandCount() == 3 ? counting(name, call) : null;
      default -> null;
    };
  }

  /** The unit is a bare word or text. */
  private @Nullable SqlNode counting(String name, SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    String unit;
    if (call.operand(0) instanceof SqlIdentifier word && word.isSimple()) {
      unit = word.getSimple();
    } else if (call.operand(0) instanceof SqlCharStringLiteral text) {
      unit = text.getValueAs(String.class);
    } else {
      return null;
    }
    if (name.equals("DATEADD")) {
      return normalizer.apply(
          SqlStdOperatorTable.TIMESTAMP_ADD.createCall(
              position,
              new SqlIntervalQualifier(unit, position),
              call.operand(1),
              call.operand(2)));
    }
    return FunctionCalls.routine(
        name,
        position,
        List.of(
            SqlLiteral.createCharString(unit, position),
            normalizer.apply(call.operand(1)),
            normalizer.apply(call.operand(2))));
  }

  /** Builds {@code (a - b) qualifier}, which counts whole months where the qualifier has them. */
  private SqlNode difference(SqlCall call) {
    SqlIntervalQualifier qualifier = call.operand(2);
    Construct.Builder difference =
        (builder, operands) -> {
          RingTypeFactory types = builder.types();
          RexNode later = operands.get(0);
          RexNode earlier = operands.get(1);
          RexNode interval;
          if (qualifier.isYearMonth()) {
            RexNode months =
                builder.apply("TIMESTAMPDIFF", builder.makeLiteral("month"), earlier, later);
            interval = builder.cast(months, types.createSqlIntervalType(MONTHS), false);
          } else {
            if (Domain.of(later.getType()) == Domain.DATE) {
              later = builder.coerce(later, types.typeFor(Domain.TIMESTAMP, true));
            }
            interval = builder.apply("-", later, earlier);
          }
          return builder.cast(interval, types.createSqlIntervalType(qualifier), false);
        };
    return new Construct("DIFFERENCE " + qualifier, difference)
        .createCall(
            call.getParserPosition(),
            normalizer.apply(call.operand(0)),
            normalizer.apply(call.operand(1)));
  }
}
