package io.ringsql.adapter.plan.summary;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.RingOperators;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A condition that an expression has one of some values, whether by {@code =}, OR or IN.
 *
 * @param constants each a value, or with {@code isArray} one array of them all
 */
public record ValueList(RexNode subject, List<RexNode> constants, boolean isArray) {
  public static @Nullable ValueList of(RexNode condition) {
    if (!(condition instanceof RexCall call) || RexConstants.isFixed(call)) {
      return null;
    }
    List<RexNode> operands = call.getOperands();
    boolean isArray = call.getOperator().equals(RingOperators.IN_LIST);
    if (isArray || call.isA(SqlKind.EQUALS)) {
      int place = !isArray && RexConstants.isFixed(operands.get(0)) ? 0 : 1;
      return RexConstants.isFixed(operands.get(place))
          ? new ValueList(operands.get(1 - place), List.of(operands.get(place)), isArray)
          : null;
    } else if (!call.isA(SqlKind.OR)) {
      return null;
    }
    List<RexNode> constants = new ArrayList<>();
    ValueList first = of(operands.get(0));
    for (RexNode alternative : operands) {
      ValueList part = of(alternative);
      if (first == null || part == null || part.isArray || !part.subject.equals(first.subject)) {
        return null;
      }
      constants.addAll(part.constants);
    }
    return new ValueList(requireNonNull(first).subject, constants, false);
  }

  Function<Occasion, Set<@Nullable Object>> values(Premises premises) {
    List<Function<Occasion, @Nullable Object>> parts =
        constants.stream().map(premises::valueOf).toList();
    return occasion -> {
      Set<@Nullable Object> values = new HashSet<>();
      for (Function<Occasion, @Nullable Object> part : parts) {
        Object value = part.apply(occasion);
        if (isArray && value instanceof List<?> items) {
          values.addAll(items);
        } else {
          values.add(value);
        }
      }
      return values;
    };
  }
}
