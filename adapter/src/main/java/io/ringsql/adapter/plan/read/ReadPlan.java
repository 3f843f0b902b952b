package io.ringsql.adapter.plan.read;

import static java.util.Objects.requireNonNullElse;

import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.adapter.plan.access.AccessPlanner;
import io.ringsql.adapter.plan.access.OperandCompiler;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import java.util.List;

/** Decides one read's access for each execution, since that depends on the arguments. */
public final class ReadPlan {
  private final Table table;
  private final Demand demand;
  private final AccessPlanner planner;

  /** Set while the plan is made, since it follows from the other reads. */
  private ScannedTables keysFrom = ScannedTables.NONE;

  ReadPlan(TableRead read, Demand demand, OperandCompiler operands) {
    this.table = read.table();
    this.demand = demand;
    this.planner = new AccessPlanner(read, operands);
  }

  /**
   * Says whether this execution's arguments leave it a pass over the table or a range of an index,
   * whatever its keys.
   */
  boolean lacksKey(Execution execution) {
    ReadRequest request = in(execution).access().request();
    return in(execution).access().readsIndexRange()
        || (request != null && request.source() instanceof Source.TokenRanges);
  }

  /** Says whether the access depends on values that are found only while the query runs. */
  public boolean isDeferred() {
    return planner.isDeferred();
  }

  void takeKeysFrom(ScannedTables tables) {
    keysFrom = tables;
  }

  /** Returns this read's part in an execution, with its access decided and nothing read for it. */
  public ReadRun in(Execution execution) {
    return execution.state(
        this,
        ReadRun.class,
        () -> {
          ReadContext context = execution.reads();
          long wanted = demand.rows(execution);
          Access access = plannerIn(context).foresee(context.store(), execution, wanted);
          List<Table> scanned =
              access.awaitsKeys() || access.kind() == AccessKind.FULL_SCAN
                  ? keysFrom.in(execution)
                  : List.of();
          if (!scanned.isEmpty()) {
            access = planner.fanOut().judge(access, scanned, execution, demand.pulled(execution));
          }
          if (access.kind() == AccessKind.FULL_SCAN && access.awaitsKeys()) {
            access =
                requireNonNullElse(
                    plannerIn(context).foreseeWithoutKeys(context.store(), execution, wanted),
                    access);
          }
          return new ReadRun(context, wanted, access);
        });
  }

  /**
   * Returns the access to read by. A lookup's value can turn out to name no single key, and then
   * the guard has its say again.
   */
  public Access resolve(ReadRun run, Execution execution) {
    if (!planner.isDeferred() || run.access().kind() == AccessKind.EMPTY) {
      return run.access();
    }
    Access access =
        plannerIn(run.context()).resolve(run.context().store(), execution, run.wanted());
    if (run.access().kind() != AccessKind.FULL_SCAN) {
      run.context().admit(table, access);
      run.context().guard().rejectScans();
      run.context().guard().reportFlagged();
    }
    return access;
  }

  private AccessPlanner plannerIn(ReadContext context) {
    return planner.forClientOf(context.store(), context.options().timeout());
  }
}
