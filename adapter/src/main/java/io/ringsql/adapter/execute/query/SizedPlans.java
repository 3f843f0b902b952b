package io.ringsql.adapter.execute.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.ringsql.adapter.execute.transaction.TransactionStore;
import io.ringsql.adapter.plan.Replanning;
import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.adapter.plan.access.AccessPlanner;
import io.ringsql.adapter.plan.estimate.Statistics;
import io.ringsql.adapter.plan.estimate.TableCount;
import io.ringsql.adapter.plan.estimate.TableStatistics;
import io.ringsql.adapter.plan.guard.Guard;
import io.ringsql.adapter.session.history.Verdict;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The plans that were made for one query by the sizes of its tables. The query's own plan goes by
 * keys alone, and is the one that the guard's verdict follows from. An execution takes one of these
 * instead if it reads large tables or partitions whole, and the verdict gets no worse. Any thread
 * may use it.
 */
public final class SizedPlans {
  private static final Logger LOG = LoggerFactory.getLogger(SizedPlans.class);

  /** With smaller tables, another plan could hardly save the time that it takes to make. */
  private static final double LARGE_ROWS = 50_000;

  private static final double LARGE_PARTITION_ROWS = 2_000;

  /** How far a table's size must be below a limit on the rows read, since it is an estimate. */
  private static final double BUDGET_MARGIN = 2;

  private static final int MAX_VARIANTS = 4;

  /** Without a plan, it records that there is none to be had. */
  private record Variant(Statistics.Assumptions assumptions, @Nullable QueryPlan plan) {}

  private final Replanning replanning;

  /** Newest first. Threads may lose each other's updates, which only costs a plan. */
  private volatile List<Variant> variants = List.of();

  SizedPlans(Replanning replanning) {
    this.replanning = replanning;
  }

  /** Returns the run to make in place of {@code byKeys}, which may be that one. */
  QueryRun choose(QueryRun byKeys, Invocation invocation) {
    List<QueryRun.PlannedRead> reads = byKeys.plannedReads();
    Verdict verdict = worst(reads);
    boolean scans = reads.stream().anyMatch(SizedPlans::isScan);
    if (verdict == Verdict.REJECTED
        || (!scans && replanning.wholePartitions().isEmpty())
        || (replanning.streams() && invocation.maxRows() <= AccessPlanner.PREVIEW_ROWS)) {
      return byKeys;
    }
    // A sample outlives the transaction, so it must not show that one's writes.
    Store store =
        invocation.store() instanceof TransactionStore held ? held.committed() : invocation.store();
    Map<Table, TableCount> counts = new HashMap<>();
    for (QueryRun.PlannedRead read : reads) {
      invocation.cancellation().check();
      TableCount count = TableStatistics.count(store, read.table());
      if (count == null) {
        return byKeys;
      }
      counts.put(read.table(), count);
    }
    if (!(scans
            ? counts.values().stream().anyMatch(count -> count.rows() >= LARGE_ROWS)
            : hasLargePartitions(counts))
        || !fitsBudget(reads, counts, invocation.settings())
        || hasMasks(counts.keySet(), invocation)) {
      return byKeys;
    }
    Guard guard = byKeys.execution().reads().guard();
    Set<Table> scannable =
        counts.keySet().stream()
            .filter(table -> guard.verdictOnScan(table).compareTo(verdict) <= 0)
            .collect(toSet());
    // An execution of its own, since a planning thread that was given up on may still use it.
    Statistics statistics =
        new Statistics(
            store,
            counts,
            scannable,
            guard.rights()::mayRead,
            byKeys.of(byKeys.plan()).execution(),
            invocation.arguments().hashCode());
    QueryPlan plan = variantFor(statistics, invocation.cancellation()).plan();
    QueryRun bySize = plan == null ? null : byKeys.of(plan);
    return bySize != null && passes(bySize, verdict) ? bySize : byKeys;
  }

  private boolean hasLargePartitions(Map<Table, TableCount> counts) {
    return replanning.wholePartitions().stream()
        .anyMatch(
            table -> requireNonNull(counts.get(table)).rowsPerPartition() >= LARGE_PARTITION_ROWS);
  }

  private Variant variantFor(Statistics statistics, Cancellation cancellation) {
    List<Variant> known = variants;
    for (Variant variant : known) {
      if (variant.assumptions().holdFor(statistics)) {
        return variant;
      }
    }
    statistics.takeSamples();
    Statistics.Assumptions unplanned = statistics.assumptions();
    Variant made;
    try {
      made =
          PlanningThread.plan(
              cancellation,
              () -> {
                QueryPlan plan = QueryPlan.compileIfAny(replanning.planner().bySize(statistics));
                return new Variant(statistics.assumptions(), plan);
              });
    } catch (RingSqlException e) {
      if (e.state() == SqlState.CANCELLED) {
        throw e;
      }
      cancellation.check();
      LOG.debug("A query could not be planned by the sizes of its tables", e);
      made = new Variant(unplanned, null);
    }
    variants = Stream.concat(Stream.of(made), known.stream()).limit(MAX_VARIANTS).toList();
    return made;
  }

  private static boolean passes(QueryRun run, Verdict verdict) {
    try {
      return worst(run.plannedReads()).compareTo(verdict) <= 0;
    } catch (RingSqlException tooManyKeysOrTheLike) {
      return false;
    }
  }

  /** Says whether the limits on the rows read leave room to scan for each of the reads. */
  private static boolean fitsBudget(
      List<QueryRun.PlannedRead> reads, Map<Table, TableCount> counts, Settings settings) {
    double total = 0;
    for (QueryRun.PlannedRead read : reads) {
      double rows = requireNonNull(counts.get(read.table())).rows() * BUDGET_MARGIN;
      // Even a scan of the plan by keys may end early, or never start.
      if (rows > settings.maxScanRows()) {
        return false;
      }
      total += rows;
    }
    // NOT IN may read its subquery again, to look for a null.
    return 2 * total <= settings.maxReadRows();
  }

  /** Where a condition on a masked column is tested decides whether it is allowed. */
  private static boolean hasMasks(Set<Table> tables, Invocation invocation) {
    return tables.stream()
        .anyMatch(
            table ->
                !invocation
                    .store()
                    .maskedColumns(table, invocation.settings().timeout())
                    .isEmpty());
  }

  private static boolean isScan(QueryRun.PlannedRead read) {
    return read.access().kind() == AccessKind.FULL_SCAN;
  }

  private static Verdict worst(List<QueryRun.PlannedRead> reads) {
    return reads.stream()
        .map(QueryRun.PlannedRead::verdict)
        .max(Comparator.naturalOrder())
        .orElse(Verdict.PASSED);
  }
}
