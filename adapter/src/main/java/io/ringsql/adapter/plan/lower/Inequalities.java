package io.ringsql.adapter.plan.lower;

import io.ringsql.adapter.analyze.algebra.Coercion;
import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.JoinComparison;
import io.ringsql.adapter.analyze.algebra.Relations;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.physical.JoinSpec;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.RingTypeFactory;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Finds the comparisons between a join's sides that let it search for partners by range. */
record Inequalities(RexBuilder rexBuilder, int leftWidth) {
  private static final int MOST = 4;
  private static final Set<SqlKind> LESS = Set.of(SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL);

  /** Those that bound one value from both sides come first, since rows are sorted by the first. */
  List<JoinSpec.Inequality> in(List<RexNode> conjuncts, ScalarLowering scalars) {
    List<JoinComparison> found =
        conjuncts.stream()
            .filter(each -> each.isA(SqlKind.ORDER_COMPARISON) && !Dependence.isVolatile(each))
            .filter(each -> !Trees.contains(each, part -> Subquery.of(part) != null))
            .flatMap(each -> withDifferenceSolved((RexCall) each))
            .map(each -> JoinComparison.of(each, leftWidth, rexBuilder))
            .filter(Objects::nonNull)
            .limit(MOST)
            .toList();
    return found.stream()
        .sorted(Comparator.comparingLong(each -> -sharingAValue(each, found)))
        .map(
            each ->
                new JoinSpec.Inequality(
                    scalars.lower(each.left()),
                    Relations.of(each.kind()),
                    scalars.lower(each.right()),
                    Orderings.of(each.left().getType())))
        .toList();
  }

  private static long sharingAValue(JoinComparison one, List<JoinComparison> all) {
    return all.stream()
        .filter(other -> other.left().equals(one.left()) || other.right().equals(one.right()))
        .count();
  }

  /**
   * Turns {@code x - y < c} into {@code x < y + c}, and {@code ABS(x - y) < c} into two such. That
   * holds only for exact numbers.
   */
  private Stream<RexNode> withDifferenceSolved(RexCall comparison) {
    boolean boundIsFirst = RexConstants.isConstant(comparison.getOperands().get(0));
    RexNode value = comparison.getOperands().get(boundIsFirst ? 1 : 0);
    RexNode bound = comparison.getOperands().get(boundIsFirst ? 0 : 1);
    SqlKind kind = boundIsFirst ? comparison.getKind().reverse() : comparison.getKind();
    List<RexNode> absolute = LESS.contains(kind) ? operandsOf("ABS", value) : List.of();
    List<RexNode> terms = operandsOf("-", absolute.isEmpty() ? value : absolute.get(0));
    if (terms.size() != 2 || !RexConstants.isConstant(bound) || !isExact(bound)) {
      return Stream.of(comparison);
    }
    RexNode solved = compare(terms.get(0), kind, terms.get(1), bound);
    return absolute.isEmpty()
        ? Stream.of(solved)
        : Stream.of(solved, compare(terms.get(1), kind, terms.get(0), bound));
  }

  private RexNode compare(RexNode left, SqlKind kind, RexNode right, RexNode addend) {
    RelDataType decimal =
        ((RingTypeFactory) rexBuilder.getTypeFactory()).typeFor(Domain.DECIMAL, true);
    List<RexNode> terms =
        List.of(Coercion.to(decimal, right, rexBuilder), Coercion.to(decimal, addend, rexBuilder));
    return rexBuilder.makeCall(
        RexUtil.op(kind),
        Coercion.to(decimal, left, rexBuilder),
        rexBuilder.makeCall(decimal, SqlStdOperatorTable.PLUS, terms));
  }

  private static List<RexNode> operandsOf(String function, RexNode node) {
    return node instanceof RexCall call
            && call.getOperator().getName().equals(function)
            && call.getOperands().stream().allMatch(Inequalities::isExact)
        ? call.getOperands()
        : List.of();
  }

  private static boolean isExact(RexNode node) {
    return Domain.of(node.getType()).isExact();
  }
}
