package io.ringsql.adapter.analyze;

import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads calls of aggregate functions as the parser leaves them. */
public final class AggregateCalls {
  private static final Construct AS_PLAIN_ARRAY =
      new Construct(
          "AS_PLAIN_ARRAY",
          (builder, operands) ->
              builder.cast(
                  operands.get(0), builder.types().combined(operands.get(0).getType()), false));

  private AggregateCalls() {}

  /** Says whether an expression aggregates the rows of its own query, without a window. */
  public static boolean occurIn(SqlNode expression) {
    if (expression instanceof SqlNodeList list) {
      return list.stream().anyMatch(AggregateCalls::occurIn);
    }
    if (!(expression instanceof SqlCall call)
        || call.isA(SqlKind.QUERY)
        || call.getKind() == SqlKind.OVER) {
      return false;
    }
    return isAggregate(call)
        || call.getOperandList().stream()
            .filter(Objects::nonNull)
            .anyMatch(AggregateCalls::occurIn);
  }

  static boolean isAggregate(SqlCall call) {
    SqlOperator operator =
        call.getOperator() instanceof SqlUnresolvedFunction function
            ? CalciteFunctions.INSTANCE.find(function.getNameAsId())
            : call.getOperator();
    return operator != null && operator.isAggregator();
  }

  /** ARRAY_CONCAT_AGG has its operand's type, but sets that are joined make no set. */
  static SqlCall overPlainArrays(SqlCall concatenation) {
    concatenation.setOperand(
        0,
        AS_PLAIN_ARRAY.createCall(
            concatenation.getParserPosition(), concatenation.<SqlNode>operand(0)));
    return concatenation;
  }

  /**
   * Moves a percentile's FILTER into its sort key, as a null that is skipped. Calcite cannot derive
   * the type of a percentile under a FILTER.
   */
  static SqlCall withoutPercentileFilter(SqlCall filter) {
    SqlCall withinGroup = filter.operand(0);
    if (withinGroup.getKind() != SqlKind.WITHIN_GROUP) {
      return filter;
    }
    SqlCall aggregate = withinGroup.operand(0);
    if (!aggregate.getOperator().getName().matches("(?i)PERCENTILE_(CONT|DISC)")) {
      return filter;
    }
    SqlNodeList keys = withinGroup.operand(1);
    List<SqlNode> filtered = keys.stream().map(key -> nullUnless(filter.operand(1), key)).toList();
    return withinGroup
        .getOperator()
        .createCall(
            filter.getParserPosition(),
            aggregate,
            new SqlNodeList(filtered, keys.getParserPosition()));
  }

  private static SqlNode nullUnless(SqlNode condition, SqlNode key) {
    SqlParserPos position = key.getParserPosition();
    return key instanceof SqlCall direction
            && RingValidator.withoutDirection(key).getKind() != key.getKind()
        ? direction.getOperator().createCall(position, nullUnless(condition, direction.operand(0)))
        : SqlCase.createSwitched(
            position, null, SqlNodeList.of(condition), SqlNodeList.of(key), null);
  }

  /** Turns {@code MODE() WITHIN GROUP (ORDER BY x)} into {@code MODE(x)}. */
  static SqlCall withPlainMode(SqlCall withinGroup) {
    SqlCall aggregate = withinGroup.operand(0);
    SqlNodeList keys = withinGroup.operand(1);
    boolean isPlainMode =
        aggregate.getOperator().getName().equalsIgnoreCase("MODE")
            && aggregate.operandCount() == 0
            && keys.size() == 1
            && RingValidator.withoutDirection(keys.get(0)).getKind() == keys.get(0).getKind();
    return isPlainMode
        ? SqlStdOperatorTable.MODE.createCall(withinGroup.getParserPosition(), keys.get(0))
        : withinGroup;
  }
}
