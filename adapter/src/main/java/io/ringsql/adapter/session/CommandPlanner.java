package io.ringsql.adapter.session;

import io.ringsql.adapter.analyze.ddl.DefinitionReader;
import io.ringsql.adapter.execute.write.WritePlanner;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.session.command.Command;
import io.ringsql.adapter.session.command.ExplainCommand;
import io.ringsql.adapter.session.command.QueryCommand;
import io.ringsql.adapter.session.command.SchemaCommand;
import io.ringsql.adapter.session.command.SchemaListing;
import io.ringsql.adapter.session.command.SettingCommand;
import io.ringsql.adapter.session.command.SettingListing;
import org.jspecify.annotations.Nullable;

/** Hands each kind of statement to its planner. */
final class CommandPlanner {
  private CommandPlanner() {}

  static Command plan(SqlStatement statement, QueryPlanner queries, @Nullable String keyspace) {
    if (statement instanceof SqlStatement.Query query) {
      return new QueryCommand(queries.plan(query.query()));
    } else if (statement instanceof SqlStatement.Insert insert) {
      return new WritePlanner(queries).insert(insert);
    } else if (statement instanceof SqlStatement.Update update) {
      return new WritePlanner(queries).update(update);
    } else if (statement instanceof SqlStatement.Delete delete) {
      return new WritePlanner(queries).delete(delete);
    } else if (statement instanceof SqlStatement.Explain explain) {
      return new ExplainCommand(plan(explain.statement(), queries, keyspace), explain.analyze());
    } else if (statement instanceof SqlStatement.SetProperty set) {
      return new SettingCommand.Change(set.property(), set.value());
    } else if (statement instanceof SqlStatement.ResetProperties reset) {
      return new SettingCommand.Reset(reset.properties());
    } else if (statement instanceof SqlStatement.ShowProperty show) {
      return SettingListing.of(show.property());
    } else if (statement instanceof SqlStatement.ShowAll) {
      return SettingListing.all();
    } else if (statement instanceof SqlStatement.ShowKeyspaces) {
      return SchemaListing.keyspaces();
    } else if (statement instanceof SqlStatement.ShowTables show) {
      return SchemaListing.tables(show.keyspace());
    } else if (statement instanceof SqlStatement.Describe describe) {
      return SchemaListing.columns(describe.table());
    }
    DefinitionReader reader = new DefinitionReader(keyspace);
    return new SchemaCommand(
        reader.read((Definition) statement), reader.warnings(), reader.tookDefaultReplication());
  }
}
