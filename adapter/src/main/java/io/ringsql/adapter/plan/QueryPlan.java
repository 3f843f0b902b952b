package io.ringsql.adapter.plan;

import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.result.Signature;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.storage.schema.Table;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A compiled query. It is immutable, and holds no verdict of the guard.
 *
 * @param signature has a parameter for each argument of the statement's shape
 * @param root what {@code operator} was compiled from, for EXPLAIN
 * @param reads every table access, those of subqueries included
 */
public record QueryPlan(
    Signature signature,
    RelNode root,
    Operator operator,
    List<BoundRead> reads,
    int variableCount) {

  /** Counts the accesses to one table. */
  public long readsOf(Table table) {
    return reads.stream().filter(bound -> bound.read().table().equals(table)).count();
  }
}
