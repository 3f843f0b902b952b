package io.ringsql.adapter.session.command;

import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.result.Signature;
import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.plan.QueryPlan;
import io.ringsql.adapter.plan.QueryRun;
import io.ringsql.adapter.plan.explain.Explanation;
import java.util.List;

/** A SELECT. */
public record QueryCommand(QueryPlan plan) implements Command {
  @Override
  public Signature signature() {
    return plan.signature();
  }

  @Override
  public Result execute(Invocation invocation) {
    QueryRun run = new QueryRun(plan, invocation, false);
    return new Result.Rows(
        signature().columns(), run.open(), invocation.zone(), invocation.warnings());
  }

  @Override
  public List<String> explain(Invocation invocation) {
    return Explanation.of(plan.root(), new QueryRun(plan, invocation, false).execution(), false);
  }
}
