package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.analyze.ddl.DefinitionReader;
import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.analyze.warning.WarningLog;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.TableOptions;
import io.ringsql.storage.security.Rights;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A DDL statement. It is read when it runs, since its meaning can depend on the newest schema.
 *
 * @param keyspace the one that unqualified names belong to
 */
public record SchemaCommand(Definition definition, @Nullable String keyspace)
    implements DefinitionCommand {

  @Override
  public Result execute(Invocation invocation) {
    Store store = invocation.store();
    Duration timeout = invocation.settings().timeout();
    Supplier<Schema> newest = () -> store.refreshSchema(timeout);
    DefinitionReader reader =
        new DefinitionReader(keyspace, invocation.zone(), store.schema(), newest);
    if (definition instanceof Definition.AlterTable alter) {
      BuiltIns.checkTable(
          alter.table().keyspaceOr(keyspace),
          alter.table().name(),
          newest,
          invocation.settings().protocol());
    }
    Rights rights = invocation.settings().rights();
    Consumer<SchemaChange> check =
        change -> {
          DefinitionRights.check(change, rights);
          BuiltIns.checkAllowed(change, newest, invocation.settings().protocol());
        };
    if (!rights.readsAll()) {
      // This finds the errors that the user may be told of in full.
      var unused = imagine(VisibleSchema.forNames(newest.get(), rights), invocation.zone());
    }
    List<SchemaChange> changes =
        new ArrayList<>(
            DefinitionRights.hidingDependents(rights, () -> reader.read(definition, check)));
    if (!invocation.settings().mayDeclareScannable()
        && changes.stream().anyMatch(SchemaCommand::makesScannable)) {
      throw SqlState.NOT_PERMITTED.error(
          "This server enforces its guard, so its clients cannot make an existing table scannable. Its operator can, on a connection to the store");
    }
    if (reader.tookDefaultReplication()) {
      changes.replaceAll(change -> fitted((SchemaChange.CreateKeyspace) change, store));
    }
    Schema before = store.schema();
    reader.warnings().forEach(invocation.warningLog()::add);
    var unused =
        DefinitionRights.hidingDependents(
            rights,
            () -> {
              new SchemaChangeRun(invocation).run(changes);
              return changes;
            });
    reader.sequenceUpdates().forEach(update -> SequenceCommand.apply(update, invocation));
    invocation.sequences().removeDropped(before);
    for (SchemaChange change : changes) {
      if (change instanceof SchemaChange.CreateIndex create) {
        noteIfUnused(create, store.schema(), invocation.warningLog());
      }
    }
    return new Result.Count(0, invocation.warnings());
  }

  /** Returns what a schema would be after this statement. No store is touched. */
  public Schema imagine(Schema schema, ZoneId zone) {
    Schema changed = schema;
    for (SchemaChange change :
        new DefinitionReader(keyspace, zone, schema, () -> schema).read(definition, any -> {})) {
      changed = change.applyTo(changed);
    }
    return changed;
  }

  private static SchemaChange fitted(SchemaChange.CreateKeyspace create, Store store) {
    return new SchemaChange.CreateKeyspace(
        create.name(), store.replicationFor(create.replication().factor()), create.ifNotExists());
  }

  private static void noteIfUnused(
      SchemaChange.CreateIndex create, Schema schema, WarningLog warnings) {
    Index index = schema.keyspace(create.keyspace()).indexes().get(create.name());
    if (index != null && !index.servesReads(schema.table(create.keyspace(), index.table()))) {
      warnings.addFromStore(
          "Index %s is kept for CQL clients. Queries here cannot use its kind"
              .formatted(index.name()));
    }
  }

  private static boolean makesScannable(SchemaChange change) {
    return change instanceof SchemaChange.SetOptions set
        && "true".equals(set.options().get(TableOptions.SCANNABLE));
  }
}
