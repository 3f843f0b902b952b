package io.ringsql.adapter.plan.summary;

import static io.ringsql.adapter.type.function.DatetimeField.CENTURY;
import static io.ringsql.adapter.type.function.DatetimeField.DAY;
import static io.ringsql.adapter.type.function.DatetimeField.DECADE;
import static io.ringsql.adapter.type.function.DatetimeField.HOUR;
import static io.ringsql.adapter.type.function.DatetimeField.ISODOW;
import static io.ringsql.adapter.type.function.DatetimeField.ISOYEAR;
import static io.ringsql.adapter.type.function.DatetimeField.MILLENNIUM;
import static io.ringsql.adapter.type.function.DatetimeField.MINUTE;
import static io.ringsql.adapter.type.function.DatetimeField.MONTH;
import static io.ringsql.adapter.type.function.DatetimeField.QUARTER;
import static io.ringsql.adapter.type.function.DatetimeField.SECOND;
import static io.ringsql.adapter.type.function.DatetimeField.WEEK;
import static io.ringsql.adapter.type.function.DatetimeField.YEAR;
import static java.util.Map.entry;

import io.ringsql.adapter.analyze.algebra.Coercion;
import io.ringsql.adapter.analyze.algebra.RexLiterals;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.function.DatetimeField;
import io.ringsql.adapter.type.function.DatetimePattern;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A call that depends only on the hour, day or other period in which a time lies.
 *
 * @param position which operand is the time
 * @param isStart whether it gives the start of the period, and not its number or name
 */
public record TimeBucket(RexCall call, int position, DatetimeField unit, boolean isStart) {
  /** The fields that a period longer than a day settles, beside its own. */
  private static final Map<DatetimeField, Set<DatetimeField>> SETTLED =
      Map.of(
          WEEK, Set.of(ISOYEAR),
          MONTH, EnumSet.range(MILLENNIUM, QUARTER),
          QUARTER, EnumSet.range(MILLENNIUM, YEAR),
          YEAR, EnumSet.range(MILLENNIUM, DECADE),
          CENTURY, Set.of(MILLENNIUM));

  private static final Set<DatetimeField> OF_DATE = EnumSet.range(ISOYEAR, ISODOW);

  private static final Map<String, DatetimeField> FIELD_FUNCTIONS =
      Map.ofEntries(
          entry("YEAR", YEAR),
          entry("QUARTER", QUARTER),
          entry("MONTH", MONTH),
          entry("MONTHNAME", MONTH),
          entry("WEEK", WEEK),
          entry("DAY", DAY),
          entry("DAYNAME", DAY),
          entry("DAYOFMONTH", DAY),
          entry("DAYOFYEAR", DAY),
          entry("DAYOFWEEK", DAY),
          entry("HOUR", HOUR),
          entry("MINUTE", MINUTE));

  public static @Nullable TimeBucket of(RexNode node) {
    if (!(node instanceof RexCall call) || call.getOperands().isEmpty()) {
      return null;
    }
    String name = call.getOperator().getName();
    TimeBucket bucket =
        switch (name) {
          case "DATE_TRUNC" -> named(call, 0, true);
          case "FLOOR" -> named(call, 1, true);
          case "EXTRACT", "DATE_PART" -> named(call, 0, false);
          case "TO_CHAR" ->
              textAt(1, call)
                  .flatMap(DatetimePattern::finestUnit)
                  .map(unit -> new TimeBucket(call, 0, unit, false))
                  .orElse(null);
          case "CAST", "DATE" ->
              Domain.of(call.getType()) == Domain.DATE ? new TimeBucket(call, 0, DAY, true) : null;
          default ->
              FIELD_FUNCTIONS.containsKey(name)
                  ? new TimeBucket(call, 0, FIELD_FUNCTIONS.get(name), false)
                  : null;
        };
    return bucket != null && Domain.of(bucket.time().getType()).hasDate() ? bucket : null;
  }

  private static @Nullable TimeBucket named(RexCall call, int unitPosition, boolean isStart) {
    // The field SECOND has a fraction.
    return textAt(unitPosition, call)
        .flatMap(DatetimeField::find)
        .filter(
            unit ->
                unit.compareTo(isStart ? SECOND : MINUTE) <= 0
                    || (!isStart && OF_DATE.contains(unit)))
        .map(unit -> new TimeBucket(call, 1 - unitPosition, unit, isStart))
        .orElse(null);
  }

  private static Optional<String> textAt(int position, RexCall call) {
    return call.getOperands().size() > 1
            && call.getOperands().get(position) instanceof RexLiteral literal
            && Domain.of(literal.getType()) == Domain.TEXT
            && RexLiterals.valueOf(literal) instanceof String text
        ? Optional.of(text)
        : Optional.empty();
  }

  /** Returns the time without a cast that leaves it in the same period of the session's zone. */
  public RexNode source() {
    return time() instanceof RexCall cast
            && cast.isA(SqlKind.CAST)
            && zone() == null
            && Domain.of(cast.getType()) == Domain.TIMESTAMP
            && Domain.of(cast.getOperands().get(0).getType()) == Domain.TIMESTAMPTZ
        ? cast.getOperands().get(0)
        : time();
  }

  public RexNode time() {
    return call.getOperands().get(position);
  }

  /** Returns the operand that names a zone to use in place of the session's, if there is one. */
  @Nullable RexNode zone() {
    return call.getOperands().size() > 2 ? call.getOperands().get(2) : null;
  }

  /** Says whether all the times in one of these periods give {@code other} one value. */
  boolean settles(TimeBucket other) {
    if (unit.compareTo(DAY) >= 0) {
      return other.unit.compareTo(unit) <= 0 || OF_DATE.contains(other.unit);
    }
    return other.unit == unit || SETTLED.getOrDefault(unit, Set.of()).contains(other.unit);
  }

  /** Returns the same call on another time. */
  RexNode withSource(RexNode other, RexBuilder builder) {
    RexNode time = Coercion.to(source().getType(), other, builder);
    List<RexNode> operands = new ArrayList<>(call.getOperands());
    operands.set(
        position,
        source().equals(time()) ? time : ((RexCall) time()).clone(time().getType(), List.of(time)));
    return call.clone(call.getType(), operands);
  }
}
