package io.ringsql.adapter.execute.query;

import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.operator.OperatorCompiler;
import io.ringsql.adapter.plan.PlannedQuery;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.storage.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's plan together with its operator. Many executions share it. */
public record QueryPlan(PlannedQuery planned, Operator operator, boolean readsSummary) {
  public static QueryPlan compile(PlannedQuery planned) {
    return new QueryPlan(
        planned,
        new OperatorCompiler().compile(planned.root()),
        planned.reads().stream()
            .anyMatch(each -> each.read().table().kind() == Table.Kind.SUMMARY));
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
