package io.ringsql.adapter.algebra;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.buffer.Coercion;
import io.ringsql.adapter.expression.RingOperators;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A condition that holds a CASE or a COALESCE, restated as one condition for each of its branches.
 * So {@code k = COALESCE(?, k)} is {@code k = ?} if the parameter is not null, and otherwise {@code
 * k = k}.
 *
 * @param tests the first of these that is true picks the result at its position
 * @param results one more than the tests, since the last applies if no test is true
 */
public record Branches(List<RexNode> tests, List<RexNode> results) {
  private static final Set<String> FIRST_NOT_NULL = Set.of("COALESCE", "IFNULL", "NVL");

  /** The name of a CASE that compares one subject with several values. */
  private static final String SIMPLE_CASE = "SWITCH";

  /** The rest of the condition is repeated in each branch. */
  private static final int MAX_REPEATED_TERMS = 10_000;

  /** Returns null unless the condition, or one side of it, has branches and depends on the row. */
  public static @Nullable Branches of(RexNode condition, RexBuilder builder) {
    if (!(condition instanceof RexCall call)
        || !(hasBranches(call)
            || (isComparison(call) && call.getOperands().stream().anyMatch(Branches::hasBranches)))
        || Dependence.isVolatile(call)
        || Trees.contains(call, part -> Subquery.of(part) != null)) {
      return null;
    }
    if (hasBranches(call)) {
      return ofValue(call, builder);
    }
    List<RexNode> operands = call.getOperands();
    int side = Iterables.indexOf(operands, Branches::hasBranches);
    Branches values = ofValue(operands.get(side), builder);
    List<RexNode> others = new ArrayList<>(operands);
    others.remove(side);
    if (values == null || !canRepeat(others, values.results.size())) {
      return null;
    }
    return values.map(
        value -> {
          List<RexNode> replaced = new ArrayList<>(operands);
          replaced.set(side, value);
          return call.clone(call.getType(), replaced);
        });
  }

  private static boolean isComparison(RexCall call) {
    return call.isA(SqlKind.BINARY_COMPARISON)
        || call.isA(SqlKind.LIKE)
        || call.getOperator().equals(RingOperators.IN_LIST);
  }

  private static boolean hasBranches(RexNode node) {
    return withoutCasts(node) instanceof RexCall call
        && (call.isA(SqlKind.CASE)
            || call.getOperator().getName().equals(SIMPLE_CASE)
            || FIRST_NOT_NULL.contains(call.getOperator().getName()))
        && Dependence.of(call) == Dependence.ROW;
  }

  private static RexNode withoutCasts(RexNode node) {
    return node.isA(SqlKind.CAST) ? withoutCasts(((RexCall) node).getOperands().get(0)) : node;
  }

  /** Repeating what has branches itself would multiply them at each level. */
  private static boolean canRepeat(List<RexNode> nodes, int times) {
    return nodes.stream().mapToLong(RexNode::nodeCount).sum() * times <= MAX_REPEATED_TERMS
        && nodes.stream().noneMatch(node -> Trees.contains(node, Branches::hasBranches));
  }

  private static @Nullable Branches ofValue(RexNode value, RexBuilder builder) {
    RexCall call = (RexCall) value;
    List<RexNode> operands = call.getOperands();
    if (call.isA(SqlKind.CAST)) {
      Branches inner = ofValue(operands.get(0), builder);
      return inner == null ? null : inner.map(each -> call.clone(call.getType(), List.of(each)));
    }
    int last = operands.size() - 1;
    List<RexNode> tests = new ArrayList<>();
    List<RexNode> results = new ArrayList<>();
    if (FIRST_NOT_NULL.contains(call.getOperator().getName())) {
      for (RexNode operand : operands.subList(0, last)) {
        tests.add(test(builder, SqlStdOperatorTable.IS_NOT_NULL, List.of(operand)));
        results.add(operand);
      }
    } else {
      List<RexNode> subject = operands.subList(0, call.isA(SqlKind.CASE) ? 0 : 1);
      if (!canRepeat(subject, last / 2)) {
        return null;
      }
      for (int i = subject.size(); i < last; i += 2) {
        RexNode when = operands.get(i);
        tests.add(
            subject.isEmpty()
                ? when
                : test(builder, SqlStdOperatorTable.EQUALS, List.of(subject.get(0), when)));
        results.add(operands.get(i + 1));
      }
    }
    results.add(operands.get(last));
    return new Branches(tests, results).map(each -> Coercion.to(call.getType(), each, builder));
  }

  private static RexNode test(RexBuilder builder, SqlOperator operator, List<RexNode> operands) {
    RelDataTypeFactory types = builder.getTypeFactory();
    return builder.makeCall(
        types.createTypeWithNullability(types.createSqlType(SqlTypeName.BOOLEAN), true),
        operator,
        operands);
  }

  private Branches map(UnaryOperator<RexNode> change) {
    return new Branches(tests, results.stream().map(change).toList());
  }
}
