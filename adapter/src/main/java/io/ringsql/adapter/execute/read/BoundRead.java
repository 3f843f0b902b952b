package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.Projection;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import io.ringsql.adapter.execute.operator.PlannedRead;
import io.ringsql.adapter.execute.operator.Sorting;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.adapter.plan.access.AccessPlanner;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.StoreAggregate;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.AbstractRelNode;

/** A {@link TableRead} that is ready to run. It is its own operator. */
public final class BoundRead extends AbstractRelNode implements PlannedRead, Operator {
  private final TableRead read;
  private final Demand demand;
  private final AccessPlanner planner;

  /** Set while the plan is made, since it follows from the other reads. */
  private ScannedTables keysFrom = ScannedTables.NONE;

  BoundRead(TableRead read, Demand demand, ExpressionCompiler expressions) {
    super(read.getCluster(), read.getTraitSet());
    this.read = read;
    this.demand = demand;
    this.planner = new AccessPlanner(read, expressions);
    this.rowType = read.getRowType();
  }

  @Override
  public TableRead read() {
    return read;
  }

  @Override
  public boolean lacksKey(Execution execution) {
    ReadRequest request = in(execution).access().request();
    return request != null && request.source() instanceof Source.TokenRanges;
  }

  boolean isDeferred() {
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
          ReadContext context = ReadContext.of(execution);
          long wanted = demand.rows(execution);
          Access access = planner.foresee(context.store(), execution, wanted);
          List<Table> scanned =
              access.awaitsKeys() || access.kind() == AccessKind.FULL_SCAN
                  ? keysFrom.in(execution)
                  : List.of();
          return new ReadRun(
              context,
              wanted,
              scanned.isEmpty()
                  ? access
                  : planner.fanOut().judge(access, scanned, execution, demand.pulled(execution)));
        });
  }

  @Override
  public Cursor open(Execution execution) {
    ReadRun run = in(execution);
    Access access = planner.isDeferred() ? resolve(run, execution) : run.access();
    ReadRequest request = access.request();
    if (request == null) {
      return Cursor.of(List.of());
    }
    int width = read.selectors().size();
    Operator stored = same -> new PageCursor(run, access, request, width, same);
    Operator rows = read.aggregates() && !request.aggregates() ? asGroupsOfOne(stored) : stored;
    return access.ordered()
        ? rows.open(execution)
        : new Sorting(rows, read.collation(), getRowType(), same -> run.wanted()).open(execution);
  }

  /** Where the store could not aggregate, each row stands for itself. */
  private Operator asGroupsOfOne(Operator rows) {
    List<Expression> fields = new ArrayList<>();
    for (Selector selector : read.selectors()) {
      int field = fields.size();
      fields.add(
          selector.kind() instanceof StoreAggregate aggregate
              ? (row, execution) -> aggregate.ofOneRow(row[field])
              : (row, execution) -> row[field]);
    }
    return new Projection(rows, fields);
  }

  /** A lookup's value can turn out to name no single key, and then the guard has its say again. */
  private Access resolve(ReadRun run, Execution execution) {
    if (run.access().kind() == AccessKind.EMPTY) {
      return run.access();
    }
    Access access = planner.resolve(run.context().store(), execution, run.wanted());
    if (run.access().kind() != AccessKind.FULL_SCAN) {
      run.context().admit(read.table(), access);
      run.context().guard().rejectScans();
      run.context().guard().reportFlagged();
    }
    return access;
  }
}
