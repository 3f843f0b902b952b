package io.ringsql.adapter.type.function;

import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.runtime.Expression;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Functions that choose one of their operands, all of which take their common type. */
final class ConditionalFunctions {
  private ConditionalFunctions() {}

  static void define(LibraryBuilder library) {
    library.add("COALESCE IFNULL NVL", ofCommonType((type, inputs) -> firstNotNull(inputs)));
    library.add("GREATEST", ofCommonType((type, inputs) -> highest(Orderings.of(type), inputs)));
    library.add(
        "LEAST", ofCommonType((type, inputs) -> highest(Orderings.of(type).reversed(), inputs)));
    library.add("SWITCH", ConditionalFunctions::bindSwitch);
    Overload nullIf =
        ofCommonType((type, inputs) -> nullIf(Orderings.of(type), inputs.get(0), inputs.get(1)));
    library.add(
        "NULLIF", (types, operands) -> operands.size() == 2 ? nullIf.bind(types, operands) : null);
  }

  private static Overload ofCommonType(BiFunction<RelDataType, List<Expression>, Expression> body) {
    return (types, operands) -> {
      RelDataType common = operands.isEmpty() ? null : types.leastRestrictive(operands);
      if (common == null) {
        return null;
      }
      return new Binding(
          Collections.nCopies(operands.size(), common),
          types.createTypeWithNullability(common, true),
          inputs -> body.apply(common, inputs));
    };
  }

  /** A simple CASE: its subject, pairs of a value and a result, and the result if none is equal. */
  private static @Nullable Binding bindSwitch(RingTypeFactory types, List<RelDataType> operands) {
    int last = operands.size() - 1;
    if (last < 3 || last % 2 == 0) {
      return null;
    }
    RelDataType subject = operands.get(0);
    RelDataType result = types.createTypeWithNullability(operands.get(last), true);
    for (int i = 1; i < last; i += 2) {
      subject = types.comparisonType(subject, operands.get(i));
      result = types.commonType("CASE", result, operands.get(i + 1));
    }
    List<RelDataType> parameters = new ArrayList<>();
    for (int i = 0; i <= last; i++) {
      parameters.add(i == 0 || (i % 2 == 1 && i < last) ? subject : result);
    }
    Comparator<Object> order = Orderings.of(subject);
    return new Binding(parameters, result, inputs -> firstEqual(order, inputs));
  }

  private static Expression firstEqual(Comparator<Object> order, List<Expression> inputs) {
    return (row, execution) -> {
      Object subject = inputs.get(0).evaluate(row, execution);
      for (int i = 1; subject != null && i + 1 < inputs.size(); i += 2) {
        Object value = inputs.get(i).evaluate(row, execution);
        if (value != null && order.compare(subject, value) == 0) {
          return inputs.get(i + 1).evaluate(row, execution);
        }
      }
      return inputs.get(inputs.size() - 1).evaluate(row, execution);
    };
  }

  private static Expression firstNotNull(List<Expression> inputs) {
    return (row, execution) -> {
      for (Expression input : inputs) {
        Object value = input.evaluate(row, execution);
        if (value != null) {
          return value;
        }
      }
      return null;
    };
  }

  /** Nulls are skipped. */
  private static Expression highest(Comparator<Object> order, List<Expression> inputs) {
    return (row, execution) -> {
      Object highest = null;
      for (Expression input : inputs) {
        Object value = input.evaluate(row, execution);
        if (value != null && (highest == null || order.compare(value, highest) > 0)) {
          highest = value;
        }
      }
      return highest;
    };
  }

  private static Expression nullIf(Comparator<Object> order, Expression first, Expression second) {
    return (row, execution) -> {
      Object value = first.evaluate(row, execution);
      Object unwanted = second.evaluate(row, execution);
      return value != null && unwanted != null && order.compare(value, unwanted) == 0
          ? null
          : value;
    };
  }
}
