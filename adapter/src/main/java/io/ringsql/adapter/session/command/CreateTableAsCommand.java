package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.Analysis;
import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.execute.query.QueryRun;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.write.insert.BulkInsert;
import io.ringsql.adapter.parse.statement.SavedQuery;
import io.ringsql.adapter.plan.PlannedQuery;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * CREATE TABLE ... AS, which makes a table, fills it, and drops it again if that fails.
 *
 * @param keyspace the one that unqualified names belong to
 */
public record CreateTableAsCommand(SavedQuery.AsTable create, @Nullable String keyspace)
    implements DefinitionCommand {
  private record Planned(Table definition, QueryPlan query) {}

  @Override
  public boolean mayScan() {
    return true;
  }

  @Override
  public Result execute(Invocation invocation) {
    Schema schema = invocation.store().refreshSchema(invocation.settings().timeout());
    Planned planned =
        DefinitionCommand.planned(
            schema,
            keyspace,
            invocation,
            queries -> plan(queries, BuiltIns.over(schema, invocation.settings().protocol())));
    Table definition = planned.definition();
    SchemaChange trial = new SchemaChange.CreateTable(definition, create.ifNotExists());
    BuiltIns.checkAllowed(trial, () -> schema, invocation.settings().protocol());
    if (trial.applyTo(schema).version() == schema.version()) {
      return new Result.Count(0, invocation.warnings());
    }
    // The guard judges the query as it opens, which is before there is a table.
    try (Cursor rows =
        create.withData()
            ? new QueryRun(planned.query(), invocation.forAllRows(), false).bySize().open()
            : Cursor.of(List.of())) {
      boolean isOwn =
          DefinitionCommand.create(
              new SchemaChange.CreateTable(definition, false), create.ifNotExists(), invocation);
      long count = isOwn ? fill(definition, rows, invocation) : 0;
      return new Result.Count(count, invocation.warnings());
    }
  }

  private Planned plan(QueryPlanner queries, Schema schema) {
    Analysis analysis = queries.analyze(create.query());
    PlannedQuery query = queries.plan(analysis);
    Keyspace owner = schema.keyspace(create.name().keyspaceOr(keyspace));
    Table table =
        new QueryColumns(create, analysis, query.signature().columns(), schema)
            .asTable(owner, create.name().name(), create.key());
    return new Planned(table, QueryPlan.compileReplannable(query));
  }

  private static long fill(Table definition, Cursor rows, Invocation invocation) {
    try {
      Table table = invocation.store().schema().table(definition.keyspace(), definition.name());
      List<TableColumn> columns =
          definition.visibleColumns().stream().map(column -> table.column(column.name())).toList();
      return BulkInsert.fill(table, columns, rows, invocation.forAllRows());
    } catch (RuntimeException | Error e) {
      throw dropped(definition, RingSqlException.from(e), invocation);
    }
  }

  /** Drops the table, and returns the error with what is left. */
  private static RingSqlException dropped(
      Table table, RingSqlException failure, Invocation invocation) {
    try {
      DefinitionCommand.send(
          new SchemaChange.DropTable(table.keyspace(), table.name(), true), invocation);
    } catch (RingSqlException e) {
      failure.addSuppressed(e);
      return SqlState.OUTCOME_UNKNOWN.error(
          failure,
          "%s. Table %s may be left with a part of its rows. Drop it",
          failure.getMessage(),
          table.qualifiedName());
    }
    return failure
        .state()
        .error(
            failure, "%s. Table %s was dropped again", failure.getMessage(), table.qualifiedName());
  }
}
