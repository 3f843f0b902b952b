package io.ringsql.adapter.plan.estimate;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.RingOperators;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Guesses the share of rows that a condition keeps, by its form and its fields' domains. */
record Guesses(List<Double> domains) {
  private static final double RANGE = 1.0 / 3;
  private static final double RARE = 0.1;
  private static final double UNKNOWN = 0.5;
  private static final int LISTED_VALUES = 5;

  double shareOfAll(List<RexNode> conjuncts) {
    return conjuncts.stream().mapToDouble(this::share).reduce(1, (one, other) -> one * other);
  }

  double share(RexNode condition) {
    if (!(condition instanceof RexCall call) || Dependence.of(call) != Dependence.ROW) {
      return condition instanceof RexInputRef ? UNKNOWN : 1;
    }
    List<RexNode> operands = call.getOperands();
    if (call.op.equals(RingOperators.IN_LIST) || call.op.equals(RingOperators.IN_TUPLES)) {
      return Math.min(UNKNOWN, LISTED_VALUES / domain(call));
    }
    return switch (call.getKind()) {
      case AND -> shareOfAll(operands);
      case OR -> Math.min(1, operands.stream().mapToDouble(this::share).sum());
      case NOT -> Math.max(RARE, 1 - share(operands.get(0)));
      case EQUALS, IS_NOT_DISTINCT_FROM -> 1 / domain(call);
      case NOT_EQUALS, IS_DISTINCT_FROM, IS_NOT_NULL -> 1 - RARE;
      case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> RANGE;
      case IS_NULL, LIKE -> RARE;
      default -> UNKNOWN;
    };
  }

  /** Takes an expression to have as many values as the most varied of its fields. */
  double domain(RexNode value) {
    return RelOptUtil.InputFinder.bits(value).asList().stream()
        .mapToDouble(domains::get)
        .max()
        .orElse(1);
  }
}
