package io.ringsql.adapter.parse.syntax;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.apache.calcite.sql.parser.SqlParserUtil.ToTreeListItem;

/**
 * An AND or OR in the flat list of operands and operators that the parser collects. Calcite turns
 * that list into a tree in quadratic time, so the terms of a chain are joined as they arrive.
 */
public final class Connective extends ToTreeListItem {
  private Connective(SqlOperator operator, SqlParserPos position) {
    super(operator, position);
  }

  /** Adds AND or OR to the list, first joining the finished term to the one before it. */
  public static void append(List<Object> list, SqlOperator operator, SqlParserPos position) {
    boolean isAnd = operator.getKind() == SqlKind.AND;
    int start = list.size();
    int openBetweens = 0;
    while (start > 0
        && !(list.get(start - 1) instanceof Connective previous
            && (isAnd || previous.is(operator)))) {
      if (list.get(--start) instanceof ToTreeListItem item) {
        SqlKind kind = item.getOperator().getKind();
        openBetweens += kind == SqlKind.BETWEEN ? 1 : kind == SqlKind.AND ? -1 : 0;
      }
    }
    if (isAnd && openBetweens > 0) {
      list.add(new ToTreeListItem(operator, position));
      return;
    }
    // The first term is left alone: it may be the pattern of a LIKE that an outer list holds.
    if (isAt(list, start - 1, operator)) {
      SqlNode term =
          requireNonNull(SqlParserUtil.toTree(new ArrayList<>(list.subList(start, list.size()))));
      if (isAt(list, start - 3, operator) && list.get(start - 2) instanceof SqlNode earlier) {
        term =
            operator.createCall(
                earlier.getParserPosition().plus(term.getParserPosition()), earlier, term);
        start -= 2;
      }
      list.subList(start, list.size()).clear();
      list.add(term);
    }
    list.add(new Connective(operator, position));
  }

  private static boolean isAt(List<Object> list, int index, SqlOperator operator) {
    return index >= 0
        && list.get(index) instanceof Connective connective
        && connective.is(operator);
  }

  private boolean is(SqlOperator operator) {
    return getOperator().equals(operator);
  }
}
