package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.parse.statement.SavedQuery;
import io.ringsql.adapter.parse.statement.SequenceSyntax;
import io.ringsql.adapter.plan.summary.Repeatability;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.SummaryState;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * CREATE MATERIALIZED VIEW, which makes a summary, refreshes it, and drops it if that fails.
 *
 * @param keyspace the one that unqualified names belong to
 */
public record CreateSummaryCommand(SavedQuery.AsSummary create, @Nullable String keyspace)
    implements DefinitionCommand {
  @Override
  public boolean mayScan() {
    return true;
  }

  /** Returns a schema in which the summary seems to have just been filled. No store is changed. */
  public Schema imagine(Schema schema, Invocation invocation) {
    Summary summary = define(schema, invocation);
    Schema made = new SummaryChange.Create(summary, create.ifNotExists()).applyTo(schema);
    if (made.version() == schema.version()) {
      return schema;
    }
    Instant now = invocation.store().clock().now();
    SummaryState.Contents contents =
        new SummaryState.Contents(
            0, now, summary.basisIn(made), now, new SummaryState.FullRefresh(1, now, now));
    Schema begun =
        new SummaryChange.Begin(summary.keyspace(), summary.name(), 1, now, null).applyTo(made);
    return new SummaryChange.Finish(summary.keyspace(), summary.name(), 1, contents, false)
        .applyTo(begun);
  }

  @Override
  public Result execute(Invocation invocation) {
    Schema schema = invocation.store().refreshSchema(invocation.settings().timeout());
    Summary defined = define(schema, invocation);
    DefinitionRights.checkUnder(
        defined, defined.definition(), schema, invocation.settings().rights());
    Schema made = new SummaryChange.Create(defined, create.ifNotExists()).applyTo(schema);
    if (made.version() == schema.version()) {
      return new Result.Count(0, invocation.warnings());
    }
    boolean scans =
        new SummaryQuery(defined, made, invocation).judge() || invocation.fullScanHint();
    // What the guard allows now, it allows each refresh. A server's schedule has no ceiling, so a
    // client under one must not leave it a hint.
    Summary summary =
        scans && !invocation.settings().scansForbidden() ? defined.allowingScans() : defined;
    boolean isOwn =
        DefinitionCommand.create(
            new SummaryChange.Create(summary, false), create.ifNotExists(), invocation);
    long rows = isOwn && create.withData() ? fill(summary, invocation) : 0;
    return new Result.Count(rows, invocation.warnings());
  }

  private Summary define(Schema schema, Invocation invocation) {
    if (!invocation.arguments().isEmpty()) {
      throw SqlState.UNSUPPORTED.error(
          "A summary cannot have parameters. Group by the column, and filter it in the queries that read the summary");
    } else if (!SequenceSyntax.callsIn(create.query().node()).isEmpty()) {
      throw SqlState.UNSUPPORTED.error(
          "A summary cannot use a sequence. Number its rows with ROW_NUMBER()");
    }
    BoundQuery query =
        BoundQuery.of(create, create.name(), create.query(), schema, keyspace, invocation);
    Optional<String> obstacle = Repeatability.obstacleIn(query.columns().analysis().root().rel);
    if (create.gracePeriod() != null && obstacle.isPresent()) {
      throw SqlState.UNSUPPORTED.error(
          "A summary that uses %s could answer no other query, so it takes no GRACE PERIOD. Leave that out, or group by the day and test it in the queries",
          obstacle.get());
    }
    SavedView definition = query.definition();
    Keyspace owner =
        BuiltIns.over(schema, invocation.settings().protocol()).keyspace(definition.keyspace());
    Summary summary =
        Summary.of(
            definition,
            query.columns().asTable(owner, definition.name(), create.key()),
            invocation.zone(),
            create.refreshEvery(),
            create.gracePeriod(),
            false);
    BuiltIns.checkAllowed(
        new SummaryChange.Create(summary, false), () -> schema, invocation.settings().protocol());
    return summary;
  }

  private static long fill(Summary summary, Invocation invocation) {
    try {
      return new SummaryRefresh(summary.keyspace(), summary.name(), null, invocation).run();
    } catch (RingSqlException failure) {
      try {
        DefinitionCommand.send(
            new SummaryChange.Drop(summary.keyspace(), summary.name(), true), invocation);
      } catch (RingSqlException e) {
        failure.addSuppressed(e);
        throw SqlState.OUTCOME_UNKNOWN.error(
            failure,
            "%s. Summary %s may be left without rows. Refresh it, or drop it",
            failure.getMessage(),
            summary.qualifiedName());
      }
      throw failure;
    }
  }
}
