package io.ringsql.adapter.plan.read;

import com.google.common.base.Predicates;
import io.ringsql.adapter.analyze.algebra.Branches;
import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.adapter.plan.access.OperandCompiler;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.storage.error.RingSqlException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Tells a condition that chooses rows from one that keeps all or nearly all. A verdict must not
 * depend on the data, so it goes by form: a condition that only rules values out chooses nothing,
 * and nor does one that the arguments make true.
 */
record Selectivity(OperandCompiler expressions, RexBuilder rexBuilder) {
  private static final Predicate<Execution> CHOOSES = Predicates.alwaysTrue();
  private static final Predicate<Execution> KEEPS = Predicates.alwaysFalse();

  /** Returns what says, before anything is read, whether a condition chooses rows. */
  Predicate<Execution> chooses(RexNode condition) {
    return chooses(condition, false);
  }

  private Predicate<Execution> chooses(RexNode node, boolean negated) {
    Dependence dependence = Dependence.of(node);
    if (dependence == Dependence.NOTHING) {
      Expression constant = expressions.compile(node);
      return execution ->
          !Objects.equals(constant.evaluate(Expression.NO_ROW, execution), !negated);
    } else if (dependence == Dependence.OUTER_VALUES) {
      return KEEPS;
    }
    if (!(node instanceof RexCall call)) {
      return CHOOSES;
    }
    Branches branches = Branches.of(call, rexBuilder);
    if (branches != null) {
      return ofBranches(branches, negated);
    }
    List<RexNode> operands = call.getOperands();
    return switch (call.getKind()) {
      case AND, OR ->
          call.isA(SqlKind.AND) != negated ? ofAnd(operands, negated) : ofOr(operands, negated);
      case NOT, IS_FALSE, IS_NOT_TRUE -> chooses(operands.get(0), !negated);
      case IS_TRUE, IS_NOT_FALSE -> chooses(operands.get(0), negated);
      case IS_NOT_NULL -> negated ? CHOOSES : KEEPS;
      case LIKE ->
          negated || operands.get(0).equals(operands.get(1)) ? KEEPS : ofPattern(operands.get(1));
      default ->
          (call.isA(SqlKind.BINARY_COMPARISON) ? comparisonChooses(call, negated) : !negated)
              ? CHOOSES
              : KEEPS;
    };
  }

  private Predicate<Execution> ofAnd(List<RexNode> operands, boolean negated) {
    List<Predicate<Execution>> terms =
        operands.stream().map(each -> chooses(each, negated)).toList();
    return execution -> terms.stream().anyMatch(term -> term.test(execution));
  }

  private Predicate<Execution> ofOr(List<RexNode> operands, boolean negated) {
    List<Predicate<Execution>> terms =
        operands.stream().map(each -> chooses(each, negated)).toList();
    return rulesOutRange(operands)
        ? KEEPS
        : execution -> terms.stream().allMatch(term -> term.test(execution));
  }

  /** Says whether alternatives are open both upwards and downwards, as NOT BETWEEN is. */
  private static boolean rulesOutRange(List<RexNode> alternatives) {
    Set<RexNode> smaller = new HashSet<>();
    Set<RexNode> larger = new HashSet<>();
    for (RexNode each : alternatives) {
      if (each instanceof RexCall call && call.isA(SqlKind.ORDER_COMPARISON)) {
        int low = call.isA(SqlKind.LESS_THAN) || call.isA(SqlKind.LESS_THAN_OR_EQUAL) ? 0 : 1;
        smaller.add(Widening.strip(call.getOperands().get(low)));
        larger.add(Widening.strip(call.getOperands().get(1 - low)));
      }
    }
    return smaller.stream()
        .anyMatch(side -> larger.contains(side) && Dependence.of(side) == Dependence.ROW);
  }

  private static boolean comparisonChooses(RexCall call, boolean negated) {
    RexNode left = call.getOperands().get(0);
    boolean differs = call.isA(SqlKind.NOT_EQUALS) || call.isA(SqlKind.IS_DISTINCT_FROM);
    if (left.equals(call.getOperands().get(1))) {
      return (differs || call.isA(SqlKind.LESS_THAN) || call.isA(SqlKind.GREATER_THAN)) != negated;
    }
    // To rule out one truth value is to choose the other.
    return call.isA(SqlKind.ORDER_COMPARISON)
        || differs == negated
        || SqlTypeUtil.isBoolean(left.getType());
  }

  private Predicate<Execution> ofPattern(RexNode pattern) {
    if (Dependence.of(pattern) != Dependence.NOTHING) {
      return CHOOSES;
    }
    Expression text = expressions.compile(pattern);
    return execution ->
        !(text.evaluate(Expression.NO_ROW, execution) instanceof String given
            && given.matches("%+"));
  }

  /** Each branch must choose: by its test, by its result, or by the tests that come before it. */
  private Predicate<Execution> ofBranches(Branches branches, boolean negated) {
    List<RexNode> tests = branches.tests();
    List<Predicate<Execution>> results =
        branches.results().stream().map(each -> chooses(each, negated)).toList();
    List<Predicate<Execution>> taken = tests.stream().map(this::chooses).toList();
    List<Predicate<Execution>> passedOver = tests.stream().map(this::choosesUnlessTrue).toList();
    return execution -> {
      try {
        for (int i = 0; i < tests.size(); i++) {
          if (!taken.get(i).test(execution) && !results.get(i).test(execution)) {
            return false;
          } else if (passedOver.get(i).test(execution)) {
            return true;
          }
        }
        return results.get(tests.size()).test(execution);
      } catch (RingSqlException onlyIfTaken) {
        return true;
      }
    };
  }

  /** Judges the rows for which a test is false or null. */
  private Predicate<Execution> choosesUnlessTrue(RexNode test) {
    return Dependence.of(test) == Dependence.NOTHING ? chooses(test).negate() : chooses(test, true);
  }
}
