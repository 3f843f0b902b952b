package io.ringsql.adapter.plan.summary;

import io.ringsql.adapter.analyze.algebra.CellFunction;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.RingOperators;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Restates expressions over the columns of a summary, which each hold a known expression. */
final class Substitution {
  private static final Set<Domain> WITH_SPELLINGS =
      EnumSet.of(
          Domain.DECIMAL, Domain.FLOAT, Domain.DOUBLE, Domain.INTERVAL, Domain.JSON, Domain.JSONB);

  /** With {@code isKey}, a row's value stands for all that are equal to it. */
  private record Column(RexNode expression, RexNode value, boolean isKey) {}

  private final Sameness sameness;
  private final List<Column> columns = new ArrayList<>();
  private Function<RexNode, @Nullable RexNode> otherwise = node -> null;

  Substitution(Sameness sameness) {
    this.sameness = sameness;
  }

  void add(RexNode expression, RexNode value) {
    columns.add(new Column(expression, value, false));
  }

  /** Adds an expression by which the summary's rows are grouped. */
  void addKey(RexNode expression, RexNode value) {
    columns.add(new Column(expression, value, true));
  }

  /** Adds a way to restate a field or a call that no column holds. The first that can, does. */
  void orElse(Function<RexNode, @Nullable RexNode> next) {
    Function<RexNode, @Nullable RexNode> earlier = otherwise;
    otherwise =
        node -> {
          RexNode found = earlier.apply(node);
          return found == null ? next.apply(node) : found;
        };
  }

  /**
   * Returns null if the columns do not give the expression. Its value may be another, equal one.
   */
  @Nullable RexNode apply(RexNode node) {
    return apply(node, true);
  }

  /** As {@link #apply}, where 1.0 must not turn into 1.00. */
  @Nullable RexNode applyExactly(RexNode node) {
    return apply(node, false);
  }

  private @Nullable RexNode apply(RexNode node, boolean onlyCompared) {
    if (RexConstants.isFixed(node) || node instanceof RexCorrelVariable) {
      return node;
    }
    for (Column column : columns) {
      if ((onlyCompared || !column.isKey || !hasSpellings(node.getType()))
          && sameness.of(node, column.expression)) {
        return column.value;
      }
    }
    RexNode found = otherwise.apply(node);
    if (found != null) {
      return found;
    } else if (node instanceof RexFieldAccess access) {
      RexNode whole = apply(access.getReferenceExpr(), onlyCompared);
      return whole == null
          ? null
          : sameness.builder().makeFieldAccess(whole, access.getField().getIndex());
    }
    if (!(node instanceof RexCall call) || isOfCell(call)) {
      return null;
    }
    boolean compares = compares(call) || (onlyCompared && keepsEquality(call));
    List<RexNode> operands = all(call.getOperands(), each -> apply(each, compares));
    return operands == null ? null : call.clone(call.getType(), operands);
  }

  /** Returns null if any expression cannot be changed. */
  static @Nullable List<RexNode> all(
      List<RexNode> expressions, Function<RexNode, @Nullable RexNode> change) {
    List<RexNode> changed = new ArrayList<>();
    for (RexNode expression : expressions) {
      RexNode result = change.apply(expression);
      if (result == null) {
        return null;
      }
      changed.add(result);
    }
    return changed;
  }

  /** Says whether two values of a type can be equal and yet differ, as 1.0 and 1.00 do. */
  static boolean hasSpellings(RelDataType type) {
    return WITH_SPELLINGS.contains(Domain.of(type))
        || RingTypeFactory.parts(type).stream().anyMatch(Substitution::hasSpellings);
  }

  /** A summary's column has the value, but not the write time, of the cell that it came from. */
  static boolean isOfCell(RexNode node) {
    return node instanceof RexCall call && call.getOperator() instanceof CellFunction;
  }

  private static boolean compares(RexCall call) {
    return call.isA(SqlKind.BINARY_COMPARISON)
        || call.isA(EnumSet.of(SqlKind.IS_NULL, SqlKind.IS_NOT_NULL))
        || call.getOperator().equals(RingOperators.IN_LIST);
  }

  private static boolean keepsEquality(RexCall call) {
    return call.isA(SqlKind.ROW)
        || (call.isA(SqlKind.CAST)
            && Widening.holds(call.getOperands().get(0).getType(), call.getType()));
  }
}
