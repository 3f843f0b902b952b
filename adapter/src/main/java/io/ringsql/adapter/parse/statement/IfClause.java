package io.ringsql.adapter.parse.statement;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * CQL's IF on an UPDATE or DELETE, which makes it a conditional write.
 *
 * @param condition null for IF EXISTS
 */
public record IfClause(@Nullable SqlNode condition) {
  /** Returns a WHERE condition that asks this as well. */
  public @Nullable SqlNode addTo(@Nullable SqlNode where) {
    if (condition == null) {
      return where;
    }
    SqlNode sql = inSql(condition);
    return where == null
        ? sql
        : SqlStdOperatorTable.AND.createCall(condition.getParserPosition(), where, sql);
  }

  /** In CQL's conditions NULL is a value like any other, for {@code =}, {@code !=} and IN. */
  private static SqlNode inSql(SqlNode node) {
    if (!(node instanceof SqlCall call)) {
      return node;
    }
    SqlParserPos position = call.getParserPosition();
    List<SqlNode> operands = call.getOperandList();
    if (call.getKind() == SqlKind.IN && operands.get(1) instanceof SqlNodeList values) {
      return isAnyOf(operands.get(0), values, position);
    }
    return switch (call.getKind()) {
      case AND, OR, NOT ->
          call.getOperator().createCall(position, operands.stream().map(IfClause::inSql).toList());
      case EQUALS -> SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(position, operands);
      case NOT_EQUALS -> SqlStdOperatorTable.IS_DISTINCT_FROM.createCall(position, operands);
      default -> call;
    };
  }

  /** Makes a balanced tree, which stays shallow for a long list. */
  private static SqlNode isAnyOf(SqlNode value, List<SqlNode> options, SqlParserPos position) {
    if (options.size() == 1) {
      return SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(position, value, options.get(0));
    }
    int half = options.size() / 2;
    return SqlStdOperatorTable.OR.createCall(
        position,
        isAnyOf(value, options.subList(0, half), position),
        isAnyOf(value, options.subList(half, options.size()), position));
  }
}
