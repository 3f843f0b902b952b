package io.ringsql.adapter.execute.window;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * The columns of the rows that windows work on: those of the input, then one for each expression
 * that a window needs, and one for each window function's result.
 */
final class Columns {
  private final List<RexNode> expressions = new ArrayList<>();
  private final Map<RexNode, Integer> positions = new HashMap<>();

  Columns(RelDataType inputType) {
    for (int i = 0; i < inputType.getFieldCount(); i++) {
      of(RexInputRef.of(i, inputType));
    }
  }

  /** Returns the column that holds an expression, and adds one if there is none. */
  int of(RexNode expression) {
    return expression instanceof RexInputRef ref && ref.getIndex() < expressions.size()
        ? ref.getIndex()
        : positions.computeIfAbsent(expression, this::add);
  }

  int add(RexNode expression) {
    expressions.add(expression);
    return expressions.size() - 1;
  }

  List<RexNode> expressions() {
    return expressions;
  }

  List<RelDataType> types() {
    return RexUtil.types(expressions);
  }
}
