package io.ringsql.adapter.parse.syntax;

import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.parser.SqlParserPos;

/** PostgreSQL's operators and aggregates of JSON. */
public final class JsonSyntax {
  /** Less than that of addition, and more than that of LIKE, IN and comparisons. */
  private static final int PRECEDENCE = 36;

  /** In place of Calcite's, which binds as multiplication does and so would take an arrow's key. */
  public static final SqlBinaryOperator CONCAT = operator("||");

  public static final SqlOperator MEMBER = operator("->");
  public static final SqlOperator MEMBER_TEXT = operator("->>");
  public static final SqlOperator PATH = operator("#>");
  public static final SqlOperator PATH_TEXT = operator("#>>");
  public static final SqlOperator CONTAINS = operator("@>");
  public static final SqlOperator CONTAINED = operator("<@");

  private JsonSyntax() {}

  static SqlBinaryOperator operator(String name) {
    return new SqlBinaryOperator(name, SqlKind.OTHER, PRECEDENCE, true, null, null, null);
  }

  /** Checks the ARRAY_AGG that JSON_AGG is parsed as. In PostgreSQL, DISTINCT also sorts. */
  public static SqlCall gathering(String name, SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    if (call.getKind() != SqlKind.ARRAY_AGG
        || operands.stream().filter(operand -> !(operand instanceof SqlNodeList)).count() != 1) {
      throw SqlState.NO_SUCH_FUNCTION.error("%s takes one value", name);
    }
    SqlLiteral quantifier = call.getFunctionQuantifier();
    return operands.size() == 1
            && quantifier != null
            && quantifier.getValue() == SqlSelectKeyword.DISTINCT
        ? call.getOperator()
            .createCall(
                quantifier,
                call.getParserPosition(),
                operands.get(0),
                SqlNodeList.of(operands.get(0)))
        : call;
  }

  /** Returns the call that writes an ARRAY_AGG, with all its clauses, as JSON. */
  public static SqlCall written(String name, SqlCall gathering) {
    SqlParserPos position = gathering.getParserPosition();
    return new SqlUnresolvedFunction(
            new SqlIdentifier("$" + name, position),
            null,
            null,
            null,
            null,
            SqlFunctionCategory.USER_DEFINED_FUNCTION)
        .createCall(position, gathering);
  }
}
