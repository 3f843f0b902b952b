package io.ringsql.adapter.execute.query;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.guard.Guard;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.MaskCheck;
import io.ringsql.adapter.plan.read.OpenReads;
import io.ringsql.adapter.plan.read.ReadContext;
import io.ringsql.adapter.plan.summary.SummaryUse;
import io.ringsql.adapter.session.history.Verdict;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One execution of a {@link QueryPlan}. The guard checks it before any row is read. */
public final class QueryRun {
  private final QueryPlan plan;
  private final Execution execution;
  private final ReadContext reads;

  private final boolean changesRows;
  private final Invocation invocation;

  /** The run of the query's plan by keys, if this is of one by size. */
  private @Nullable QueryRun fallback;

  private boolean fellBack;

  /** {@code changesRows} is true if the query selects the rows for an UPDATE or DELETE. */
  public QueryRun(QueryPlan plan, Invocation invocation, boolean changesRows) {
    this(plan, invocation, changesRows, Instant.ofEpochMilli(System.currentTimeMillis()));
  }

  /** Runs a query for which the time is {@code now}. */
  public QueryRun(QueryPlan plan, Invocation invocation, boolean changesRows, Instant now) {
    Settings settings = invocation.settings();
    this.plan = plan;
    this.invocation = invocation;

    this.changesRows = changesRows;

    Guard guard =
        new Guard(
            invocation.store(),
            settings,
            invocation.fullScanHint(),
            changesRows,
            invocation.warningLog());
    this.reads =
        new ReadContext(
            invocation.store(),
            invocation.options(),
            guard,
            invocation.budget(),
            invocation.trace(),
            new OpenReads(invocation.memory()),
            invocation.pageRows(),
            invocation.maxRows());
    this.execution =
        new Execution(
            invocation.arguments().toArray(new Object[plan.planned().variableCount()]),
            new ExpressionContext.Environment(
                now, settings.timeZone(), invocation.keyspace(), settings.user()),
            invocation.memory().forQuery(settings.maxQueryMemory()),
            invocation.cancellation(),
            reads,
            invocation.sequences(),
            invocation.settingValues());
  }

  public Execution execution() {
    return fellBack ? requireNonNull(fallback).execution() : execution;
  }

  QueryPlan plan() {
    return plan;
  }

  /** Returns the run of the plan that suits the sizes of the tables, which may be this one. */
  public QueryRun bySize() {
    return plan.bySize() == null ? this : plan.bySize().choose(this, invocation);
  }

  /** Returns a run of another plan for the same query, which falls back on this one. */
  QueryRun of(QueryPlan other) {
    QueryRun run = new QueryRun(other, invocation, changesRows, execution.environment().now());
    run.fallback = this;
    return run;
  }

  /** With {@code analyzed}, this has run, and each read shows what it cost. */
  public List<String> explain(boolean analyzed) {
    return fellBack
        ? requireNonNull(fallback).explain(analyzed)
        : plan.planned().explain(execution, analyzed);
  }

  /** A read of the plan, as this execution would make it. */
  public record PlannedRead(Table table, Access access, Verdict verdict) {}

  /** Returns what the guard would say of each access. Nothing is read or noted. */
  public List<PlannedRead> plannedReads() {
    return plan.reads().stream()
        .map(
            bound -> {
              Table table = bound.read().table();
              Access access = bound.plan().in(execution).access();
              return new PlannedRead(table, access, reads.guard().verdictOn(table, access));
            })
        .toList();
  }

  /** Has the guard judge every access. Nothing is read. */
  public void checkAccesses() {
    for (BoundRead bound : plan.reads()) {
      reads.admit(bound.read().table(), bound.plan().in(execution).access());
    }
    reads.guard().rejectScans();
    for (BoundRead bound : plan.reads()) {
      MaskCheck.check(bound.read(), bound.plan().in(execution).access(), changesRows, reads);
    }
  }

  /**
   * Runs the guard's checks, and reads the first row. Most failures thus happen here, before any
   * row is returned, when the statement can still be planned again.
   */
  public Cursor open() {
    int earlierReads = reads.trace().readCount();
    try {
      return openOwnPlan();
    } catch (RingSqlException e) {
      if (fallback == null || !dependsOnPlan(e.state())) {
        throw e;
      }
      reads.trace().keepFirstReads(earlierReads);
      fellBack = true;
      return fallback.open();
    }
  }

  /** Another plan may never meet the value that failed, and may read and hold fewer rows. */
  private static boolean dependsOnPlan(SqlState state) {
    return switch (state) {
      case OUT_OF_MEMORY, SPILL_LIMIT_EXCEEDED, LIMIT_EXCEEDED, SCAN_BUDGET_EXCEEDED -> true;
      // Classes 21 and 22 are about values.
      default -> state.code().startsWith("21") || state.code().startsWith("22");
    };
  }

  private Cursor openOwnPlan() {
    checkAccesses();
    reads.guard().reportFlagged();
    Cursor rows = new ResultCursor(plan.operator(), execution, reads.maxRows());
    if (plan.readsSummary()) {
      rows = ReadAhead.of(rows, reads.openReads().pool().forQuery(execution.memory().capacity()));
    }
    for (SummaryUse use : plan.planned().summaries()) {
      reads
          .trace()
          .warnings()
          .add(
              new Warning(
                  SqlState.ANSWERED_FROM_SUMMARY, use.notice(execution.zone(), reads.rights())));
    }
    return rows;
  }
}
