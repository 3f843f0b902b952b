package io.ringsql.adapter.analyze;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Rewrites the expressions of one scope. It skips subqueries, whose names are their own. */
abstract class ScopeShuttle extends SqlShuttle {
  @Override
  public final @Nullable SqlNode visit(SqlCall call) {
    if (call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.SCALAR_QUERY) {
      return call;
    }
    CallCopyingArgHandler operands = new CallCopyingArgHandler(call, false);
    // Expressions only: an alias, for example, is no column's name.
    call.getOperator().acceptCall(this, call, /* onlyExpressions= */ true, operands);
    return operands.result();
  }
}
