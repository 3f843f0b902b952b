package io.ringsql.adapter.session.command;

import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.QueryCommand;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.execute.query.QueryRun;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.transaction.TransactionStore;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.plan.SummaryPlanner;
import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.plan.summary.Occasion;
import io.ringsql.adapter.plan.summary.SummaryUse;
import io.ringsql.adapter.session.history.Verdict;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.security.Rights;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT on tables that have summaries with a grace period. Each execution takes the cheapest of
 * its own plan and those that read summaries.
 */
public final class SummarizedQuery implements Command {
  private static final int MAX_VARIANTS = 8;

  /** What a read by key is taken to cost, in rows. A summary of that size is cheaper to scan. */
  private static final double KEYED_READ = 10_000;

  // Each of these costs more than a query could have of the one before.
  private static final double TABLE_SCAN = 1e12;
  private static final double FLAGGED_SCAN = 1e15;
  private static final double REJECTED_SCAN = 1e18;

  private record Variant(List<QueryPlan> plans, Predicate<Occasion> serves) {}

  private final QueryCommand plain;
  private final SqlNode query;
  private final List<Summary> summaries;
  private final Schema schema;
  private final Rights rights;
  private final @Nullable String keyspace;

  /** Newest first. Threads may lose each other's updates, which only costs a plan. */
  private volatile List<Variant> variants = List.of();

  private SummarizedQuery(
      QueryCommand plain, SqlNode query, List<Summary> summaries, QueryPlanner queries) {
    this.plain = plain;
    this.query = query;
    this.summaries = summaries;
    this.schema = queries.wholeSchema();
    this.keyspace = queries.keyspace();
    this.rights = queries.rights();
  }

  /** Plans a SELECT, whether or not there are such summaries. */
  public static Command plan(SqlNode query, QueryPlanner queries) {
    QueryCommand plain = new QueryCommand(QueryPlan.compileReplannable(queries.plan(query)));
    List<Summary> summaries = SummaryPlanner.over(plain.plan().planned(), queries.wholeSchema());
    return summaries.isEmpty() ? plain : new SummarizedQuery(plain, query, summaries, queries);
  }

  /** Returns the plan that an execution of a SELECT takes. */
  public static QueryPlan planOf(Command select, Invocation invocation) {
    return select instanceof SummarizedQuery summarized
        ? summarized.cheapest(invocation)
        : ((QueryCommand) select).plan();
  }

  @Override
  public Signature signature() {
    return plain.signature();
  }

  @Override
  public Result execute(Invocation invocation) {
    QueryPlan plan = cheapest(invocation);
    for (SummaryUse use : plan.planned().summaries()) {
      checkStandsIn(use.summary(), invocation);
    }
    try {
      return new QueryCommand(plan).execute(invocation);
    } catch (RingSqlException e) {
      if (e.state() == SqlState.FULL_SCAN_REJECTED) {
        throw whyNoSummary(invocation)
            .map(why -> e.state().error("%s. %s", e.getMessage(), why))
            .orElse(e);
      }
      // On Cassandra, a role may be allowed to read a table but not its summary.
      if (e.state() != SqlState.NOT_PERMITTED || plan.planned().summaries().isEmpty()) {
        throw e;
      }
      return plain.execute(invocation);
    }
  }

  @Override
  public List<String> explain(Invocation invocation) {
    return new QueryCommand(cheapest(invocation)).explain(invocation);
  }

  /** Names a summary that was passed over for a reason which the query's text does not show. */
  private Optional<String> whyNoSummary(Invocation invocation) {
    Instant now = invocation.store().clock().now();
    return summaries.stream()
        .filter(summary -> rights.mayRead(summary.keyspace(), summary.name()))
        .filter(summary -> !summary.standsIn(schema, now, invocation.zone()))
        .findFirst()
        .map(
            summary ->
                "The summary %s answers no query %s"
                    .formatted(
                        summary.qualifiedName(),
                        summary.standsIn(schema, now, summary.zone())
                            ? "outside the time zone " + summary.zone().getId()
                            : "until it is refreshed"));
  }

  /** A read of the summary's rows would not show that another client has truncated its table. */
  private static void checkStandsIn(Summary summary, Invocation invocation) {
    Store store = invocation.store();
    Schema newest = store.schemaWithTruncations(invocation.settings().timeout());
    if (newest.summaries().noneMatch(summary::equals)
        || !summary.standsIn(newest, store.clock().now(), invocation.zone())) {
      throw SqlState.SCHEMA_CHANGED.error("A summary changed while the query was starting");
    }
  }

  private QueryPlan cheapest(Invocation invocation) {
    QueryPlan best = plain.plan();
    List<QueryPlan> others =
        invocation.fullScanHint() || !invocation.settings().pushdown() || seesMasks(invocation)
            ? List.of()
            : alternatives(invocation);
    double lowest = others.isEmpty() ? 0 : cost(best, invocation);
    for (QueryPlan other : others) {
      double cost = cost(other, invocation);
      if (cost < lowest) {
        best = other;
        lowest = cost;
      }
    }
    return best;
  }

  /** A summary holds the real values, where this role's query would show masks. */
  private boolean seesMasks(Invocation invocation) {
    return plain.plan().reads().stream()
        .anyMatch(
            each ->
                !invocation
                    .store()
                    .maskedColumns(each.read().table(), invocation.settings().timeout())
                    .isEmpty());
  }

  private List<QueryPlan> alternatives(Invocation invocation) {
    Store store = invocation.store();
    Occasion occasion =
        new Occasion(
            new QueryRun(plain.plan(), invocation, false).execution(),
            store.clock().now(),
            table -> store instanceof TransactionStore held && held.hasWritten(table));
    List<Variant> known = variants;
    for (Variant variant : known) {
      if (variant.serves.test(occasion)) {
        return variant.plans;
      }
    }
    Variant made =
        DefinitionCommand.planned(
            schema,
            keyspace,
            invocation.with(invocation.settings().with(rights)),
            queries -> {
              SummaryPlanner.Alternatives found =
                  SummaryPlanner.plan(queries, query, summaries, occasion);
              return new Variant(
                  found.plans().stream().map(QueryPlan::compileReplannable).toList(),
                  found.serve());
            });
    variants = Stream.concat(Stream.of(made), known.stream()).limit(MAX_VARIANTS).toList();
    return made.plans;
  }

  private static double cost(QueryPlan plan, Invocation invocation) {
    double total = 0;
    for (QueryRun.PlannedRead read : new QueryRun(plan, invocation, false).plannedReads()) {
      SummaryUse use =
          plan.planned().summaries().stream()
              .filter(each -> each.summary().table().equals(read.table()))
              .findFirst()
              .orElse(null);
      total += cost(read, use);
    }
    return total;
  }

  private static double cost(QueryRun.PlannedRead read, @Nullable SummaryUse use) {
    AccessKind kind = read.access().kind();
    if (read.verdict() == Verdict.REJECTED) {
      // The error should be about the table that the query names.
      return use == null ? REJECTED_SCAN : Double.POSITIVE_INFINITY;
    } else if (kind == AccessKind.EMPTY) {
      return 0;
    }
    boolean scans = kind == AccessKind.FULL_SCAN;
    double rows;
    if (use == null) {
      rows = scans ? TABLE_SCAN : KEYED_READ;
    } else {
      // A copy saves nothing over a read by key, and is older.
      rows = (scans ? use.summary().rowCount() : 1) + (use.isCopy() ? KEYED_READ : 0);
    }
    return rows + (read.verdict() == Verdict.FLAGGED ? FLAGGED_SCAN : 0);
  }
}
