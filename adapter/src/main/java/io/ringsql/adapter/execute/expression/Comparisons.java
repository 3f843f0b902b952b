package io.ringsql.adapter.execute.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import io.ringsql.adapter.analyze.algebra.RexLiterals;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.type.Casts;
import io.ringsql.adapter.type.Orderings;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Sarg;

/** Compares values in the order of their type. */
final class Comparisons {
  private Comparisons() {}

  static Expression compile(RexCall call, ExpressionCompiler compiler) {
    RexNode first = call.getOperands().get(0);
    RexNode second = call.getOperands().get(1);
    RelDataType type = compiler.commonType(first.getType(), second.getType());
    Expression left = compiler.compileAs(first, type);
    Expression right = compiler.compileAs(second, type);
    Comparator<Object> order = Orderings.of(type);
    SqlKind kind = call.getKind();
    if (kind == SqlKind.IS_DISTINCT_FROM || kind == SqlKind.IS_NOT_DISTINCT_FROM) {
      return (row, execution) -> {
        Object a = left.evaluate(row, execution);
        Object b = right.evaluate(row, execution);
        boolean distinct =
            (a == null || b == null) ? (a == null) != (b == null) : order.compare(a, b) != 0;
        return distinct == (kind == SqlKind.IS_DISTINCT_FROM);
      };
    }
    IntPredicate accepts = acceptedOrder(kind);
    return (row, execution) -> {
      Object a = left.evaluate(row, execution);
      Object b = right.evaluate(row, execution);
      return (a == null || b == null) ? null : Boolean.valueOf(accepts.test(order.compare(a, b)));
    };
  }

  /** Tests each range of a SEARCH by its ends, since the set itself looks up in Calcite's order. */
  static Expression search(RexCall call, ExpressionCompiler compiler) {
    RexNode operand = call.getOperands().get(0);
    RexLiteral literal = (RexLiteral) call.getOperands().get(1);
    Sarg<?> sarg = requireNonNull(literal.getValueAs(Sarg.class));
    RelDataType type = compiler.commonType(operand.getType(), literal.getType());
    Casts.Converter converter = Casts.converter(literal.getType(), type);
    // Calcite makes a SEARCH of literals, and no literal depends on the zone.
    UnaryOperator<Object> reader =
        held -> converter.apply(RexLiterals.valueOf(held, literal.getType()), ZoneOffset.UTC);
    // All but some points: the gaps between the points depend on the order, but the points do not.
    boolean complemented = sarg.isComplementedPoints();
    List<Predicate<Object>> ranges = new ArrayList<>();
    for (Range<?> range : (complemented ? sarg.rangeSet.complement() : sarg.rangeSet).asRanges()) {
      ranges.add(within(range, reader, Orderings.of(type)));
    }
    Boolean ifNull =
        sarg.nullAs == RexUnknownAs.UNKNOWN ? null : Boolean.valueOf(sarg.nullAs.toBoolean());
    Expression input = compiler.compileAs(operand, type);
    return (row, execution) -> {
      Object value = input.evaluate(row, execution);
      return value == null
          ? ifNull
          : Boolean.valueOf(ranges.stream().anyMatch(range -> range.test(value)) != complemented);
    };
  }

  private static Predicate<Object> within(
      Range<?> range, UnaryOperator<Object> reader, Comparator<Object> order) {
    Predicate<Object> within = value -> true;
    if (range.hasLowerBound()) {
      Object lower = reader.apply(range.lowerEndpoint());
      int least = range.lowerBoundType() == BoundType.CLOSED ? 0 : 1;
      within = within.and(value -> order.compare(value, lower) >= least);
    }
    if (range.hasUpperBound()) {
      Object upper = reader.apply(range.upperEndpoint());
      int least = range.upperBoundType() == BoundType.CLOSED ? 0 : 1;
      within = within.and(value -> order.compare(upper, value) >= least);
    }
    return within;
  }

  private static IntPredicate acceptedOrder(SqlKind kind) {
    return switch (kind) {
      case EQUALS -> order -> order == 0;
      case NOT_EQUALS -> order -> order != 0;
      case LESS_THAN -> order -> order < 0;
      case LESS_THAN_OR_EQUAL -> order -> order <= 0;
      case GREATER_THAN -> order -> order > 0;
      case GREATER_THAN_OR_EQUAL -> order -> order >= 0;
      default -> throw new IllegalArgumentException(kind + " is not a comparison");
    };
  }
}
