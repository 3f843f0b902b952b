package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Rewrites the expressions of one scope. It skips subqueries, whose names are their own. */
abstract class ScopeShuttle extends SqlShuttle {
  static final int CONDITION_OPERAND = 5;

  final @Nullable SqlNode resolve(@Nullable SqlNode node) {
    return node == null ? null : node.accept(this);
  }

  final void resolveCondition(SqlJoin join) {
    join.setOperand(CONDITION_OPERAND, resolve(join.getCondition()));
  }

  /** Rewrites the clauses between FROM and ORDER BY. */
  final void resolveClauses(SqlSelect select) {
    select.setWhere(resolve(select.getWhere()));
    select.setGroupBy((SqlNodeList) resolve(select.getGroup()));
    select.setHaving(resolve(select.getHaving()));
    select.setQualify(resolve(select.getQualify()));
    if (!select.getWindowList().isEmpty()) {
      select.getWindowList().replaceAll(window -> requireNonNull(resolve(window)));
    }
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    if (call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.SCALAR_QUERY) {
      return call;
    }
    CallCopyingArgHandler operands = new CallCopyingArgHandler(call, false);
    // Expressions only: an alias, for example, is no column's name.
    call.getOperator().acceptCall(this, call, /* onlyExpressions= */ true, operands);
    return operands.result();
  }
}
