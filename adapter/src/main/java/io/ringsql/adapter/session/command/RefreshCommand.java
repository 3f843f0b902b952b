package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryChange;
import org.jspecify.annotations.Nullable;

/**
 * REFRESH MATERIALIZED VIEW.
 *
 * @param keyspace the one that an unqualified name belongs to
 */
public record RefreshCommand(SqlStatement.Refresh refresh, @Nullable String keyspace)
    implements DefinitionCommand {
  @Override
  public boolean mayScan() {
    return refresh.withData();
  }

  @Override
  public Result execute(Invocation invocation) {
    Schema schema = invocation.store().refreshSchema(invocation.settings().timeout());
    Summary summary =
        VisibleSchema.forNames(schema, invocation.settings().rights())
            .summary(refresh.summary().keyspaceOr(keyspace), refresh.summary().name());
    if (!invocation.settings().rights().mayReadSources(summary.definition())) {
      throw SqlState.NOT_PERMITTED.error(
          "A refresh of %s needs the right to read what its query uses", summary.qualifiedName());
    } else if (!refresh.withData()) {
      DefinitionCommand.send(
          new SummaryChange.Clear(summary.keyspace(), summary.name()), invocation);
      return new Result.Count(0, invocation.warnings());
    }
    // A statement that is wrong or rejected changes nothing, not even the summary's state.
    var unused = new SummaryQuery(summary, schema, refresh.where(), invocation).judge();
    long rows =
        new SummaryRefresh(summary.keyspace(), summary.name(), refresh.where(), invocation).run();
    return new Result.Count(rows, invocation.warnings());
  }
}
