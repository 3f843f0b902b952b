package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.parse.statement.SavedQuery;
import io.ringsql.adapter.parse.statement.SequenceSyntax;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.SavedViewChange;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Summary;
import org.jspecify.annotations.Nullable;

/**
 * CREATE VIEW, which plans its query and reads no rows.
 *
 * @param keyspace the one that unqualified names belong to
 */
public record CreateViewCommand(SavedQuery.AsView create, @Nullable String keyspace)
    implements DefinitionCommand {
  /** Lets a hint get as far as {@link #execute}, which says where it belongs. */
  @Override
  public boolean mayScan() {
    return true;
  }

  @Override
  public Result execute(Invocation invocation) {
    if (invocation.fullScanHint()) {
      throw SqlState.UNSUPPORTED.error(
          "A view cannot have the hint FULL_SCAN, or ALLOW FILTERING, which would hide a scan from its readers. Write it in the queries that read the view");
    } else if (!invocation.arguments().isEmpty()) {
      throw SqlState.UNSUPPORTED.error(
          "A view cannot have parameters. Show the column, and filter it in the queries that read the view");
    } else if (!SequenceSyntax.callsIn(create.query().node()).isEmpty()) {
      throw SqlState.UNSUPPORTED.error(
          "A view cannot use a sequence. Call it in the queries that read the view");
    }
    Schema schema = invocation.store().refreshSchema(invocation.settings().timeout());
    SavedView view =
        BoundQuery.of(create, create.name(), create.query(), schema, keyspace, invocation)
            .definition();
    SchemaChange change = new SavedViewChange.Create(view, create.orReplace());
    BuiltIns.checkAllowed(change, () -> schema, invocation.settings().protocol());
    for (Summary summary : schema.summaries().toList()) {
      if (schema.sourcesUnder(summary.definition()).stream()
          .anyMatch(source -> source.is(view.keyspace(), view.name()))) {
        DefinitionRights.checkUnder(summary, view, schema, invocation.settings().rights());
      }
    }
    // A view that could not be read is not made.

    var unused =
        DefinitionCommand.planned(
            change.applyTo(schema),
            null,
            invocation,
            queries -> queries.plan(StatementParser.parseQuery(view.selectAll())));
    DefinitionCommand.send(change, invocation);
    return new Result.Count(0, invocation.warnings());
  }
}
