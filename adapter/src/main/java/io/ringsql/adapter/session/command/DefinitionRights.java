package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.adapter.parse.statement.SavedQuery;
import io.ringsql.adapter.parse.statement.SchemaObject;
import io.ringsql.adapter.parse.statement.SequenceDefinition;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.SequenceChange;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.security.Rights;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds DDL to a user's rights. A statement is first judged by the names in it, so that its refusal
 * does not tell whether they exist. Then each change that it leads to is judged, as CASCADE needs.
 */
public final class DefinitionRights {
  private DefinitionRights() {}

  /** Judges a statement by its names. One that is no DDL passes. */
  public static void check(SqlStatement statement, @Nullable String current, Rights rights) {
    if (statement instanceof SqlStatement.Refresh refresh) {
      rights.checkWrite(refresh.summary().keyspaceOr(current), refresh.summary().name());
    } else if (statement instanceof Definition.Truncate truncate) {
      truncate.tables().forEach(each -> rights.checkWrite(each.keyspaceOr(current), each.name()));
    } else if (statement instanceof Definition.CreateKeyspace create) {
      rights.checkDefineIn(create.name());
    } else if (statement instanceof Definition.AlterKeyspace alter) {
      rights.checkDefineIn(alter.name());
    } else if (statement instanceof Definition.Drop drop && drop.kind() == SchemaObject.KEYSPACE) {
      drop.names().forEach(each -> rights.checkDefineIn(each.name()));
    } else {
      subjectsOf(statement).forEach(each -> rights.checkDefineIn(each.keyspaceOr(current)));
    }
  }

  private static List<TableName> subjectsOf(SqlStatement statement) {
    if (statement instanceof Definition.Drop drop) {
      return drop.names();
    } else if (statement instanceof Definition.CreateTable create) {
      return List.of(create.table());
    } else if (statement instanceof Definition.AlterTable alter) {
      return List.of(alter.table());
    } else if (statement instanceof Definition.CreateIndex create) {
      return List.of(create.table());
    } else if (statement instanceof Definition.SetOptions set) {
      return List.of(set.table());
    } else if (statement instanceof Definition.CommentOnColumn comment) {
      return List.of(comment.table());
    } else if (statement instanceof Definition.CreateType create) {
      return List.of(create.type());
    } else if (statement instanceof Definition.AddField add) {
      return List.of(add.type());
    } else if (statement instanceof Definition.RenameFields rename) {
      return List.of(rename.type());
    } else if (statement instanceof Definition.CreateView create) {
      return List.of(create.view());
    } else if (statement instanceof Definition.IfTableExists alter) {
      return List.of(alter.table());
    } else if (statement instanceof Definition.IfTypeExists alter) {
      return List.of(alter.type());
    } else if (statement instanceof SavedQuery create) {
      return List.of(create.name());
    } else if (statement instanceof SequenceDefinition.Create create) {
      return List.of(create.name());
    } else if (statement instanceof SequenceDefinition.Alter alter) {
      return List.of(alter.name());
    } else if (statement instanceof SequenceDefinition.Drop drop) {
      return drop.names();
    }
    return List.of();
  }

  /** Judges one change. Its subject may be one that the user must not learn of. */
  static void check(SchemaChange change, Rights rights) {
    if (change instanceof SchemaChange.Truncate truncate) {
      rights.checkWrite(truncate.keyspace(), truncate.table());
    } else if (change instanceof SummaryChange step
        && !(step instanceof SummaryChange.Create || step instanceof SummaryChange.Drop)) {
      rights.checkWrite(step.keyspace(), step.name());
    } else if (change instanceof SequenceChange.Alter restart) {
      // TRUNCATE ... RESTART IDENTITY needs no more than the right to write the table.
      rights.checkWrite(restart.keyspace(), restart.sequence());
    } else if (!rights.mayDefineIn(change.keyspace())) {
      throw SqlState.NOT_PERMITTED.error(
          "The statement would also change another keyspace, in which this user may not alter or drop");
    }
  }

  /** Judges a query that a summary is to use, as its own or as that of a view below it. */
  static void checkUnder(Summary summary, SavedView query, Schema schema, Rights rights) {
    // The schedule has all rights, so no view would keep the query from the rows that it hides.
    if (summary.refreshEvery() != null && !VisibleSchema.showsAllUnder(query, schema, rights)) {
      throw SqlState.NOT_PERMITTED.error(
          "A summary with REFRESH EVERY needs the right to read the tables behind its views too");
    }
    if (summary.gracePeriod() != null
        && schema.sourcesUnder(query).stream()
            .filter(each -> schema.findSavedView(each.keyspace(), each.name()).isEmpty())
            .anyMatch(each -> !rights.mayWrite(each.keyspace(), each.name()))) {
      throw SqlState.NOT_PERMITTED.error(
          "A summary with GRACE PERIOD answers all users' queries on its tables, so it needs the right to write those");
    }
  }

  /** Runs a step on the whole schema, whose errors must not name what the user may not read. */
  static <T> T hidingDependents(Rights rights, Supplier<T> step) {
    try {
      return step.get();
    } catch (RingSqlException e) {
      if (e.state() != SqlState.DEPENDED_ON || rights.readsAll()) {
        throw e;
      }
      throw SqlState.DEPENDED_ON.error(
          "The statement would break something that this user may not read");
    }
  }
}
