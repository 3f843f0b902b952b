package io.ringsql.adapter.calcite;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.core.TableScan;

/**
 * A scan that has not been told what the query needs of it. It cannot be run, so no estimate of
 * cost can make the planner choose a plan without pushdown.
 */
final class UnplannedScan extends TableScan {
  UnplannedScan(RelOptCluster cluster, RelOptTable table) {
    super(cluster, cluster.traitSetOf(Convention.NONE), List.of(), table);
  }

  @Override
  public void register(RelOptPlanner planner) {
    planner.addRule(PlanScansRule.INSTANCE);
  }
}
