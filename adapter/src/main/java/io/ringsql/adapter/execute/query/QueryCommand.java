package io.ringsql.adapter.execute.query;

import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.plan.physical.Signature;
import java.util.List;

/** A SELECT. */
public record QueryCommand(QueryPlan plan) implements Command {
  @Override
  public Signature signature() {
    return plan.signature();
  }

  @Override
  public Result execute(Invocation invocation) {
    QueryRun run = new QueryRun(plan, invocation, false).bySize();
    return new Result.Rows(
        signature().columns(), run.open(), invocation.zone(), invocation.warnings());
  }

  @Override
  public List<String> explain(Invocation invocation) {
    return new QueryRun(plan, invocation, false).bySize().explain(false);
  }
}
