package io.ringsql.adapter.session.command;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.LockingQuery;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.execute.query.QueryRun;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.explain.Explanation;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** EXPLAIN, which gives a row for each line. With ANALYZE, it first runs the query to its end. */
public record ExplainCommand(Command explained, boolean analyze, Protocol protocol)
    implements Command {

  public ExplainCommand {
    if (analyze && explained instanceof LockingQuery) {
      throw SqlState.UNSUPPORTED.error(
          "EXPLAIN ANALYZE takes no FOR UPDATE. Leave that out, or use EXPLAIN");
    } else if (analyze && explained.writes()) {
      throw SqlState.UNSUPPORTED.error(
          "EXPLAIN ANALYZE runs its statement, so it takes only queries. Use EXPLAIN for a write");
    }
  }

  @Override
  public Signature signature() {
    return new Signature(explained.signature().parameters(), columns());
  }

  @Override
  public boolean mayScan() {
    return explained.mayScan();
  }

  @Override
  public Result execute(Invocation invocation) {
    if (!analyze) {
      return rows(explained.explain(invocation), invocation);
    }
    QueryPlan plan = SummarizedQuery.planOf(explained, invocation);
    QueryRun run = new QueryRun(plan, invocation, false).bySize();
    long start = System.nanoTime();
    long count = 0;
    try (Cursor rows = run.open()) {
      while (rows.next() != null) {
        count++;
      }
    }
    String time = Explanation.milliseconds(Duration.ofNanos(System.nanoTime() - start));
    List<String> lines = new ArrayList<>(run.explain(true));
    SpillSpace.of(run.execution()).describe().ifPresent(lines::add);
    lines.add("Returned " + count + (count == 1 ? " row in " : " rows in ") + time);
    return rows(lines, invocation);
  }

  private List<ResultColumn> columns() {
    return TextResult.columns(protocol == Protocol.POSTGRES ? "QUERY PLAN" : "plan");
  }

  /** The caller's limit on rows is the explained query's. Half a plan would mislead. */
  private Result rows(List<String> lines, Invocation invocation) {
    return TextResult.result(columns(), lines.stream().map(List::of), invocation);
  }
}
