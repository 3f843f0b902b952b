package io.ringsql.adapter.session.command;

import static io.ringsql.adapter.parse.statement.SequenceOptions.Name.RESTART;

import io.ringsql.adapter.analyze.ddl.ColumnSequences;
import io.ringsql.adapter.analyze.ddl.SequenceReader;
import io.ringsql.adapter.analyze.ddl.SequenceUpdate;
import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.sequence.StatementSequences;
import io.ringsql.adapter.parse.statement.SequenceDefinition;
import io.ringsql.adapter.parse.statement.SequenceOptions;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.QualifiedSequence;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.SequenceChange;
import io.ringsql.storage.security.Rights;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * CREATE, ALTER or DROP SEQUENCE.
 *
 * @param keyspace the one that unqualified names belong to
 */
public record SequenceCommand(SequenceDefinition definition, @Nullable String keyspace)
    implements DefinitionCommand {

  @Override
  public Result execute(Invocation invocation) {
    Schema schema = invocation.store().refreshSchema(invocation.settings().timeout());
    if (definition instanceof SequenceDefinition.Create create) {
      create(create, invocation);
    } else if (definition instanceof SequenceDefinition.Alter alter) {
      find(alter.name(), alter.ifExists(), schema)
          .ifPresent(old -> alter(old, alter.options(), invocation));
    } else {
      drop((SequenceDefinition.Drop) definition, schema, invocation);
    }
    return new Result.Count(0, invocation.warnings());
  }

  private void create(SequenceDefinition.Create create, Invocation invocation) {
    String owner = create.name().keyspaceOr(keyspace);
    SequenceOptions options = create.options();
    Sequence sequence =
        new SequenceReader(owner, options).create(create.name().name(), ScalarType.BIGINT);
    long first = options.get(RESTART, sequence.start());
    SequenceReader.checkHolds(sequence, "The RESTART value", first);
    DefinitionCommand.send(
        new SequenceChange.Create(owner, sequence, create.ifNotExists()), invocation);
    QualifiedSequence made = new QualifiedSequence(owner, sequence);
    if (first != sequence.start() && made.existsIn(invocation.store().schema())) {
      invocation.sequences().restart(made, first);
    }
  }

  private static void alter(QualifiedSequence old, SequenceOptions options, Invocation invocation) {
    SequenceUpdate update = SequenceUpdate.of(old, options);
    if (!Objects.equals(old.sequence().owner(), update.after().owner())
        && old.isIdentityIn(invocation.store().schema())) {
      throw SqlState.UNSUPPORTED.error(
          "Sequence %s is that of an identity column, so it keeps its owner",
          old.sequence().name());
    }
    apply(update, invocation);
  }

  /** Changes a sequence's definition, and then its position. */
  static void apply(SequenceUpdate update, Invocation invocation) {
    StatementSequences sequences = invocation.sequences();
    QualifiedSequence old = update.before();
    QualifiedSequence altered = new QualifiedSequence(old.keyspace(), update.after());
    Long restart = update.restart();
    if (restart == null) {
      SequenceReader.checkHolds(
          update.after(), "The current value", sequences.position(old).last());
      if (update.after().start() != old.sequence().start()) {
        // A sequence with no position yet would move to its new start.
        sequences.renew(old);
      }
    }
    DefinitionCommand.send(new SequenceChange.Alter(old.keyspace(), update.after()), invocation);
    if (restart == null) {
      sequences.renew(altered);
    } else {
      sequences.restart(altered, restart);
    }
  }

  /** Tries every change first, so that an error drops nothing. */
  private void drop(SequenceDefinition.Drop drop, Schema schema, Invocation invocation) {
    Set<TableName> names = new LinkedHashSet<>();
    for (TableName name : drop.names()) {
      find(name, drop.ifExists(), schema)
          .ifPresent(found -> names.add(new TableName(found.keyspace(), name.name())));
    }
    Rights rights = invocation.settings().rights();
    // The first call finds the errors that the user may be told of in full.
    var unused =
        ColumnSequences.dropDefaults(
            names, drop.cascade(), VisibleSchema.forNames(schema, rights).tables());
    List<SchemaChange> changes =
        new ArrayList<>(
            DefinitionRights.hidingDependents(
                rights,
                () -> ColumnSequences.dropDefaults(names, drop.cascade(), schema.tables())));
    names.forEach(
        name ->
            changes.add(
                new SequenceChange.Drop(name.keyspaceOr(null), name.name(), drop.ifExists())));
    Schema trial = schema;
    for (SchemaChange change : changes) {
      DefinitionRights.check(change, rights);
      trial = change.applyTo(trial);
    }
    changes.forEach(change -> DefinitionCommand.send(change, invocation));
    invocation.sequences().removeDropped(schema);
  }

  private Optional<QualifiedSequence> find(TableName name, boolean ifExists, Schema schema) {
    String owner = name.keyspaceOr(keyspace);
    Keyspace found = schema.keyspaces().get(owner);
    return ifExists && (found == null || !found.hasRelation(name.name()))
        ? Optional.empty()
        : Optional.of(new QualifiedSequence(owner, schema.keyspace(owner).sequence(name.name())));
  }
}
