package io.ringsql.adapter.execute.query;

import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.operator.OperatorCompiler;
import io.ringsql.adapter.plan.PlannedQuery;
import io.ringsql.adapter.plan.Replanning;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.storage.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's plan together with its operator. Many executions share it. */
public record QueryPlan(
    PlannedQuery planned, Operator operator, boolean readsSummary, @Nullable SizedPlans bySize) {
  /** Compiles a query that always runs as it is planned, such as one whose reads lock rows. */
  public static QueryPlan compile(PlannedQuery planned) {
    return compile(planned, null);
  }

  /** Compiles a query for which {@link QueryRun#bySize} may find a faster plan. */
  public static QueryPlan compileReplannable(PlannedQuery planned) {
    Replanning replanning = planned.replanning();
    return compile(planned, replanning == null ? null : new SizedPlans(replanning));
  }

  private static QueryPlan compile(PlannedQuery planned, @Nullable SizedPlans bySize) {
    return new QueryPlan(
        planned,
        new OperatorCompiler().compile(planned.root()),
        planned.reads().stream().anyMatch(each -> each.read().table().kind() == Table.Kind.SUMMARY),
        bySize);
  }

  public static @Nullable QueryPlan compileIfAny(@Nullable PlannedQuery query) {
    return query == null ? null : compile(query);
  }

  public Signature signature() {
    return planned.signature();
  }

  public List<BoundRead> reads() {
    return planned.reads();
  }

  /** Counts the accesses to one table. */
  public long readsOf(Table table) {
    return reads().stream().filter(bound -> bound.read().table().equals(table)).count();
  }
}
