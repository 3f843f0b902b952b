package io.ringsql.adapter.analyze.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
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

  /** Returns null unless the condition has branches that depend on the row, or compares such. */
  public static @Nullable Branches of(RexNode condition, RexBuilder builder) {
    RexCall choice = canSplit(condition) ? choices(condition).findFirst().orElse(null) : null;
    if (choice == null
        || Dependence.isVolatile(condition)
        || Trees.contains(condition, part -> Subquery.of(part) != null)) {
      return null;
    }
    Branches values = ofValue(choice, builder);
    RexNode rest = replace(condition, choice, builder.makeNullLiteral(choice.getType()));
    return values == null || !canRepeat(List.of(rest), values.results.size())
        ? null
        : values.map(value -> replace(condition, choice, value));
  }

  private static boolean canSplit(RexNode condition) {
    return condition.isA(SqlKind.BINARY_COMPARISON)
        || condition.isA(SqlKind.LIKE)
        || condition.isA(SqlKind.CAST)
        || (condition instanceof RexCall call
            && (call.getOperator().equals(RingOperators.IN_LIST) || hasBranches(call)));
  }

  /** Returns the parts of an expression that have branches, the outer ones first. */
  private static Stream<RexCall> choices(RexNode node) {
    if (!(node instanceof RexCall call)) {
      return Stream.empty();
    }
    Stream<RexCall> inner = call.getOperands().stream().flatMap(Branches::choices);
    return hasBranches(call) ? Stream.concat(Stream.of(call), inner) : inner;
  }

  private static boolean hasBranches(RexCall call) {
    return (call.isA(SqlKind.CASE)
            || call.getOperator().getName().equals(SIMPLE_CASE)
            || FIRST_NOT_NULL.contains(call.getOperator().getName()))
        && Dependence.of(call) == Dependence.ROW;
  }

  private static RexNode replace(RexNode condition, RexCall choice, RexNode value) {
    return condition.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return call.equals(choice) ? value : super.visitCall(call);
          }
        });
  }

  /** Repeating several parts that have branches themselves would multiply them at each level. */
  private static boolean canRepeat(List<RexNode> nodes, int times) {
    return nodes.stream().mapToLong(RexNode::nodeCount).sum() * times <= MAX_REPEATED_TERMS
        && nodes.stream().flatMap(Branches::choices).count() <= 1;
  }

  private static @Nullable Branches ofValue(RexCall call, RexBuilder builder) {
    List<RexNode> operands = call.getOperands();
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
