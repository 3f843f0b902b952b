package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.Analysis;
import io.ringsql.adapter.analyze.QueryReferences;
import io.ringsql.adapter.analyze.ViewText;
import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.parse.statement.RuleSyntax;
import io.ringsql.adapter.parse.statement.SavedQuery;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import org.jspecify.annotations.Nullable;

/** The query of a new view or summary, tied to the tables and columns that it names now. */
record BoundQuery(SavedView definition, QueryColumns columns) {
  static BoundQuery of(
      SavedQuery statement,
      TableName name,
      RuleSyntax query,
      Schema schema,
      @Nullable String keyspace,
      Invocation invocation) {
    return DefinitionCommand.planned(
        schema,
        keyspace,
        invocation,
        queries -> {
          QueryReferences references = new QueryReferences();
          Analysis analysis = queries.analyze(query.node(), references);
          QueryColumns columns =
              new QueryColumns(
                  statement,
                  analysis,
                  queries.plan(analysis).signature().columns(),
                  BuiltIns.over(schema, invocation.settings().protocol()));
          SavedView definition =
              new SavedView(
                  name.keyspaceOr(keyspace),
                  name.name(),
                  new ViewText(query, references, invocation.zone()).text(),
                  columns.ofView(),
                  references.sources().stream()
                      .filter(
                          source ->
                              schema.findRelation(source.keyspace(), source.name()).isPresent())
                      .toList());
          return new BoundQuery(definition, columns);
        });
  }
}
