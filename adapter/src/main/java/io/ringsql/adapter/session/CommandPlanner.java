package io.ringsql.adapter.session;

import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.LockingQuery;
import io.ringsql.adapter.execute.query.QueryCommand;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.execute.write.WriteCompiler;
import io.ringsql.adapter.parse.statement.AdviceSyntax;
import io.ringsql.adapter.parse.statement.BatchSyntax;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.adapter.parse.statement.Description;
import io.ringsql.adapter.parse.statement.LockingSelect;
import io.ringsql.adapter.parse.statement.Modification;
import io.ringsql.adapter.parse.statement.SavedQuery;
import io.ringsql.adapter.parse.statement.SequenceDefinition;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.parse.statement.TransactionSyntax;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.plan.write.WritePlanner;
import io.ringsql.adapter.session.advice.AdviceCommand;
import io.ringsql.adapter.session.command.CreateSummaryCommand;
import io.ringsql.adapter.session.command.CreateTableAsCommand;
import io.ringsql.adapter.session.command.CreateViewCommand;
import io.ringsql.adapter.session.command.DefinitionListing;
import io.ringsql.adapter.session.command.DefinitionRights;
import io.ringsql.adapter.session.command.ExplainCommand;
import io.ringsql.adapter.session.command.RefreshCommand;
import io.ringsql.adapter.session.command.SchemaCommand;
import io.ringsql.adapter.session.command.SchemaListing;
import io.ringsql.adapter.session.command.SequenceCommand;
import io.ringsql.adapter.session.command.SettingCommand;
import io.ringsql.adapter.session.command.SettingListing;
import io.ringsql.adapter.session.command.SummarizedQuery;
import io.ringsql.adapter.session.command.TransactionCommand;
import org.jspecify.annotations.Nullable;

/** Hands each kind of statement to its planner. */
final class CommandPlanner {
  private CommandPlanner() {}

  /** Says whether a statement has USING TIMESTAMP. */
  static boolean givesTimestamp(SqlStatement statement) {
    if (statement instanceof BatchSyntax batch) {
      return batch.using().timestamp() != null
          || batch.entries().stream().anyMatch(entry -> entry.write().using().timestamp() != null);
    }
    return statement instanceof Modification single && single.write().using().timestamp() != null;
  }

  static Command plan(SqlStatement statement, QueryPlanner queries, @Nullable String keyspace) {
    if (!queries.rights().writesAll()) {
      DefinitionRights.check(statement, keyspace, queries.rights());
    }
    if (statement instanceof SqlStatement.Query query) {
      return SummarizedQuery.plan(query.query(), queries);
    } else if (statement instanceof Modification write) {
      return WriteCompiler.compile(new WritePlanner(queries).plan(write));
    } else if (statement instanceof BatchSyntax batch) {
      return WriteCompiler.compile(new WritePlanner(queries).batch(batch));
    } else if (statement instanceof SqlStatement.Explain explain) {
      return new ExplainCommand(
          plan(explain.statement(), queries, keyspace), explain.analyze(), queries.protocol());
    } else if (statement instanceof AdviceSyntax advice) {
      return AdviceCommand.of(advice, queries);
    } else if (statement instanceof LockingSelect select) {
      return LockingQuery.of(
          new QueryCommand(QueryPlan.compile(queries.plan(select.query()))),
          select.tables(),
          queries::hasViewCalled,
          queries.rights());
    } else if (statement instanceof TransactionSyntax control) {
      return new TransactionCommand(control);
    } else if (statement instanceof SqlStatement.ShowIsolation) {
      return SettingListing.isolation();
    } else if (statement instanceof SqlStatement.SetProperty set) {
      return new SettingCommand.Change(set.property(), set.value());
    } else if (statement instanceof SqlStatement.ResetProperties reset) {
      return new SettingCommand.Reset(reset.properties());
    } else if (statement instanceof SqlStatement.SetParameter set) {
      return new SettingCommand.Parameter(set.name(), set.value());
    } else if (statement instanceof SqlStatement.SetLocal local) {
      return new SettingCommand.Local((SettingCommand) plan(local.change(), queries, keyspace));
    } else if (statement instanceof SqlStatement.ResetAll) {
      return new SettingCommand.ResetAll();
    } else if (statement instanceof SqlStatement.ShowParameter show) {
      return SettingListing.ofParameter(show.name());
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
    } else if (statement instanceof SqlStatement.ShowCreate show) {
      return DefinitionListing.ofTable(show.table());
    } else if (statement instanceof SavedQuery.AsView view) {
      return new CreateViewCommand(view, keyspace);
    } else if (statement instanceof SavedQuery.AsTable table) {
      return new CreateTableAsCommand(table, keyspace);
    } else if (statement instanceof SavedQuery.AsSummary summary) {
      return new CreateSummaryCommand(summary, keyspace);
    } else if (statement instanceof SqlStatement.Refresh refresh) {
      return new RefreshCommand(refresh, keyspace);
    } else if (statement instanceof SequenceDefinition sequence) {
      return new SequenceCommand(sequence, keyspace);
    } else if (statement instanceof Description description) {
      return DefinitionListing.of(description);
    }
    return new SchemaCommand((Definition) statement, keyspace);
  }
}
