package io.ringsql.adapter.write;

import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.plan.QueryPlan;
import io.ringsql.adapter.plan.QueryRun;
import io.ringsql.adapter.result.Result;
import io.ringsql.adapter.result.Signature;
import io.ringsql.adapter.statement.Using;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.List;

/** A write that depends on stored values. It is refused, but a scan is the first thing to mend. */
final class RefusedWrite extends WriteCommand {
  private final QueryPlan query;

  RefusedWrite(String verb, RowLayout layout, Using using, QueryPlan query) {
    super(verb, layout, using, query);
    this.query = query;
  }

  static RingSqlException refusal() {
    return SqlState.UNSUPPORTED.error(
        "Conditional writes are not supported. A write cannot have IF NOT EXISTS, or use a column"
            + " outside the primary key in its WHERE or in a new value");
  }

  @Override
  public Signature signature() {
    return new Signature(query.signature().parameters(), List.of());
  }

  @Override
  public Result execute(Invocation invocation) {
    new QueryRun(query, invocation.forAllRows(), true).checkAccesses();
    throw refusal();
  }
}
