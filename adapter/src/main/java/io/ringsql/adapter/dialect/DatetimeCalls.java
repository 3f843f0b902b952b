package io.ringsql.adapter.dialect;

import io.ringsql.adapter.function.DatetimeField;
import io.ringsql.adapter.type.Domain;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** AT TIME ZONE, AGE, DATEADD and DATEDIFF, whose meaning depends on how they are written. */
public final class DatetimeCalls {
  /** It binds more tightly than multiplication, and less than a sign. */
  public static final SqlOperator AT_TIME_ZONE =
      new SqlBinaryOperator("AT TIME ZONE", SqlKind.OTHER, 70, true, null, null, null);

  private static final Set<String> UTC_NAMES = Set.of("UTC", "GMT", "ETC/UTC", "Z");

  private final UnaryOperator<SqlNode> normalizer;

  DatetimeCalls(UnaryOperator<SqlNode> normalizer) {
    this.normalizer = normalizer;
  }

  /** Returns null for any other call. */
  @Nullable SqlNode normalize(String name, SqlCall call) {
    return switch (name) {
      case "AT TIME ZONE" -> atTimeZone(call);
      case "DATEADD", "DATEDIFF" -> call.operandCount() == 3 ? counting(name, call) : null;
      case "EXTRACT", "DATE_PART" ->
          call.operandCount() == 2
                  && call.operand(1) instanceof SqlCall age
                  && age.getOperator().getName().equalsIgnoreCase("AGE")
              ? partOfAge(name, call, age)
              : null;
      case "AGE" ->
          throw Errors.at(
              call,
              SqlState.UNSUPPORTED.error(
                  "No interval holds both months and days, so AGE works only as in EXTRACT(YEAR FROM AGE(a, b))"));
      default -> null;
    };
  }

  /**
   * PostgreSQL turns a zone's clock time back into an instant at a second AT TIME ZONE. Both have
   * the one type here, so the second would silently shift the value further.
   */
  private SqlNode atTimeZone(SqlCall call) {
    if (isShifted(call.operand(0))) {
      throw Errors.at(
          call,
          SqlState.UNSUPPORTED.error(
              "AT TIME ZONE goes from UTC to a zone, so it cannot take what is already in one"));
    }
    return FunctionCalls.routine(
        "TIMEZONE",
        call.getParserPosition(),
        List.of(normalizer.apply(call.operand(1)), normalizer.apply(call.operand(0))));
  }

  private static boolean isShifted(SqlNode node) {
    if (!(node instanceof SqlCall call)) {
      return false;
    }
    return (call.getOperator().equals(AT_TIME_ZONE) && !isUtc(call.operand(1)))
        || call.getOperandList().stream()
            .filter(Objects::nonNull)
            .anyMatch(DatetimeCalls::isShifted);
  }

  private static boolean isUtc(SqlNode zone) {
    return zone instanceof SqlCharStringLiteral name
        && UTC_NAMES.contains(name.getValueAs(String.class).toUpperCase(Locale.ROOT));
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

  private SqlNode partOfAge(String name, SqlCall call, SqlCall age) {
    SqlParserPos position = call.getParserPosition();
    List<SqlNode> operands = new ArrayList<>();
    Domain result;
    if (call.operand(0) instanceof SqlIntervalQualifier unit) {
      DatetimeField field = FunctionCalls.field(unit);
      operands.add(SqlLiteral.createCharString(field.name(), position));
      result = field.isFractional() ? Domain.DECIMAL : Domain.BIGINT;
    } else {
      operands.add(normalizer.apply(call.operand(0)));
      result = Domain.DOUBLE;
    }
    if (age.operandCount() == 1) {
      operands.add(FunctionCalls.routine("CURRENT_DATE", position, List.of()));
    }
    age.getOperandList().forEach(operand -> operands.add(normalizer.apply(operand)));
    return new Construct(
            name + " AGE",
            name.toLowerCase(Locale.ROOT),
            (builder, inputs) ->
                builder.cast(
                    builder.apply("AGE_PART", inputs.toArray(RexNode[]::new)),
                    builder.types().typeFor(result, true),
                    false))
        .createCall(position, operands);
  }
}
