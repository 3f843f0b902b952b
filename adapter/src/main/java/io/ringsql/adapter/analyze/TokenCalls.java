package io.ringsql.adapter.analyze;

import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/**
 * A token depends on the types that it is computed from. So in {@code TOKEN(id) > TOKEN(3)} the
 * constant takes the type of the column, as it does in CQL.
 */
final class TokenCalls {
  private static final Construct WITH_TYPE_OF =
      new Construct(
          "WITH_TYPE_OF",
          (builder, operands) -> builder.cast(operands.get(0), operands.get(1).getType(), false));

  /** These give one of their operands, as in {@code TOKEN(id) > COALESCE(TOKEN(?), 0)}. */
  private static final Set<String> CHOICES =
      Set.of("CASE", "COALESCE", "GREATEST", "IFNULL", "LEAST", "NVL");

  private TokenCalls() {}

  /** Takes normalized values that are compared with each other. */
  static List<SqlNode> withKeyTypes(List<SqlNode> compared) {
    List<SqlNode> typed = new ArrayList<>(compared);
    for (int i = 1; i < typed.size(); i++) {
      typed.set(i, withTypesOf(typed.get(i), compared.get(0)));
      typed.set(0, withTypesOf(typed.get(0), compared.get(i)));
    }
    return typed;
  }

  private static SqlNode withTypesOf(SqlNode node, SqlNode other) {
    if (isToken(other)
        && node instanceof SqlCall choice
        && CHOICES.contains(choice.getOperator().getName())) {
      List<SqlNode> operands =
          choice.getOperandList().stream().map(each -> withTypesOf(each, other)).toList();
      return choice.getOperator().createCall(choice.getParserPosition(), operands);
    }
    boolean areTokens = isToken(node) && isToken(other);
    if (!areTokens && (node.getKind() != SqlKind.ROW || other.getKind() != SqlKind.ROW)) {
      return node;
    }
    SqlCall call = (SqlCall) node;
    List<SqlNode> values = new ArrayList<>(call.getOperandList());
    List<SqlNode> key = ((SqlCall) other).getOperandList();
    if (values.size() != key.size()) {
      if (areTokens
          && key.stream().allMatch(TokenCalls::isColumn)
          && values.stream().noneMatch(TokenCalls::isColumn)) {
        throw Errors.at(
            node,
            SqlState.INVALID_STATEMENT.error(
                "TOKEN is given %d values for a key of %d columns", values.size(), key.size()));
      }
      return node;
    }
    for (int i = 0; i < values.size(); i++) {
      if (!areTokens) {
        values.set(i, withTypesOf(values.get(i), key.get(i)));
      } else if (isColumn(key.get(i)) && !isColumn(values.get(i))) {
        values.set(
            i,
            WITH_TYPE_OF.createCall(
                values.get(i).getParserPosition(), values.get(i), SqlNode.clone(key.get(i))));
      }
    }
    return call.getOperator().createCall(call.getParserPosition(), values);
  }

  private static boolean isToken(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator().getName().equals("TOKEN");
  }

  private static boolean isColumn(SqlNode node) {
    return node instanceof SqlIdentifier;
  }
}
