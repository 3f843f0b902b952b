package io.ringsql.adapter.analyze.ddl;

import com.google.common.base.Suppliers;
import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.TypeChange;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks one DDL statement, and notes what it says that will not be kept. */
public final class DefinitionReader {
  private static final Replication DEFAULT_REPLICATION = new Replication.Simple(3);

  private final @Nullable String keyspace;
  private final ZoneId zone;
  private final Schema known;
  private final Supplier<Schema> newest;
  private final List<String> notKept = new ArrayList<>();

  private List<SequenceUpdate> sequenceUpdates = List.of();
  private boolean tookDefaultReplication;

  /**
   * Reads one statement.
   *
   * @param keyspace the one that unqualified names belong to
   * @param newest asks the store, which only a few statements need
   */
  public DefinitionReader(
      @Nullable String keyspace, ZoneId zone, Schema known, Supplier<Schema> newest) {
    this.zone = zone;
    this.keyspace = keyspace;
    this.known = known;
    this.newest = Suppliers.memoize(newest::get);
  }

  /** Says whether what was read creates a keyspace, and does not state its replication. */
  public boolean tookDefaultReplication() {
    return tookDefaultReplication;
  }

  /**
   * Returns the changes, in the order in which they are to be made.
   *
   * @param check may refuse each change before it is tried on the schema
   */
  public List<SchemaChange> read(Definition definition, Consumer<SchemaChange> check) {
    SchemaDraft draft = new SchemaDraft(newest, check);
    read(definition, draft);
    ColumnSequences.checkDefaults(
        draft, definition instanceof Definition.Drop drop && drop.cascade());
    sequenceUpdates = draft.sequenceUpdates();
    return draft.changes();
  }

  /** Returns what the statement that was read does to sequences, after its changes. */
  public List<SequenceUpdate> sequenceUpdates() {
    return sequenceUpdates;
  }

  private void read(Definition definition, SchemaDraft draft) {
    if (definition instanceof Definition.IfTableExists alter) {
      if (newest.get().findRelation(keyspaceOf(alter.table()), alter.table().name()).isPresent()) {
        read(alter.change(), draft);
      }
    } else if (definition instanceof Definition.IfTypeExists alter) {
      Keyspace owner = newest.get().keyspaces().get(keyspaceOf(alter.type()));
      if (owner != null && owner.types().containsKey(alter.type().name())) {
        read(alter.change(), draft);
      }
    } else if (definition instanceof Definition.AlterTable alter) {
      alter
          .actions()
          .forEach(
              new AlterReader(
                      draft, keyspaceOf(alter.table()), alter.table().name(), zone, notKept::add)
                  ::read);
    } else if (definition instanceof Definition.CreateTable create) {
      String owner = keyspaceOf(create.table());
      draft.add(
          new TableReader(owner, new ColumnTypes(owner, known), zone, notKept::add)
              .read(create, new IdentityReader(draft)));
    } else if (definition instanceof Definition.Drop drop) {
      new DropReader(draft, keyspace).read(drop);
    } else if (definition instanceof Definition.Truncate truncate) {
      new DropReader(draft, keyspace).read(truncate);
    } else {
      draft.add(change(definition));
    }
  }

  private SchemaChange change(Definition definition) {
    if (definition instanceof Definition.CreateKeyspace create) {
      Optional<Replication> given = replication(create.options());
      tookDefaultReplication = given.isEmpty();
      return new SchemaChange.CreateKeyspace(
          create.name(), given.orElse(DEFAULT_REPLICATION), create.ifNotExists());
    }
    if (definition instanceof Definition.AlterKeyspace alter) {
      Replication replication =
          replication(alter.options())
              .orElseThrow(
                  () ->
                      SqlState.INVALID_DEFINITION.error(
                          "ALTER KEYSPACE needs WITH replication = {...}"));
      return new SchemaChange.AlterKeyspace(alter.name(), replication, alter.ifExists());
    }

    if (definition instanceof Definition.CreateIndex create) {
      return IndexReader.read(create, keyspaceOf(create.table()), newest);
    }
    if (definition instanceof Definition.SetOptions set) {
      return options(set);
    }
    if (definition instanceof Definition.CommentOnColumn comment) {
      return new SchemaChange.CommentOnColumn(
          keyspaceOf(comment.table()), comment.table().name(), comment.column(), comment.comment());
    }
    if (definition instanceof Definition.CreateView create) {
      return new ViewReader(create, keyspaceOf(create.view()), newest.get())
          .read(zone, notKept::add);
    }
    return typeChange(definition);
  }

  private TypeChange typeChange(Definition definition) {
    if (definition instanceof Definition.CreateType create) {
      return new TypeChange.Create(
          keyspaceOf(create.type()),
          create.type().name(),
          create.fields().stream().map(field -> field(create.type(), field)).toList(),
          create.ifNotExists());
    }
    if (definition instanceof Definition.AddField add) {
      return new TypeChange.AddField(
          keyspaceOf(add.type()),
          add.type().name(),
          field(add.type(), add.field()),
          add.ifNotExists());
    }
    Definition.RenameFields rename = (Definition.RenameFields) definition;
    String owner = keyspaceOf(rename.type());
    Map<String, String> renames = new LinkedHashMap<>(rename.renames());
    if (rename.ifExists()) {
      renames
          .keySet()
          .retainAll(newest.get().keyspace(owner).type(rename.type().name()).fieldNames());
    }
    return new TypeChange.RenameFields(owner, rename.type().name(), renames);
  }

  /** Returns the warnings about the statement that was read. */
  public List<Warning> warnings() {
    return notKept.isEmpty()
        ? List.of()
        : List.of(
            new Warning(
                SqlState.OPTION_NOT_KEPT, "Accepted, but not kept: " + String.join(", ", notKept)));
  }

  private String keyspaceOf(TableName table) {
    return table.keyspaceOr(keyspace);
  }

  private Optional<Replication> replication(Map<String, Object> options) {
    Replication replication = null;
    for (Map.Entry<String, Object> option : options.entrySet()) {
      if (option.getKey().equals("replication")) {
        replication = ReplicationOption.read(option.getValue());
      } else if (!option.getKey().equals("durable_writes")) {
        throw SqlState.INVALID_DEFINITION.error("Unknown keyspace option '%s'", option.getKey());
      } else if (!option.getValue().equals("true")) {
        notKept.add(option.getKey());
      }
    }
    return Optional.ofNullable(replication);
  }

  private SchemaChange options(Definition.SetOptions set) {
    String owner = keyspaceOf(set.table());
    String name = set.table().name();
    if (set.ofView()
        && newest.get().findSummary(owner, name).isEmpty()
        && newest.get().table(owner, name).view() == null) {
      throw SqlState.INVALID_DEFINITION.error(
          "%s.%s is a table. Write TABLE in place of MATERIALIZED VIEW", owner, name);
    }
    return new SchemaChange.SetOptions(
        owner,
        name,
        TableReader.defaultTtl(set.options()),
        TuningOptions.read(set.options(), notKept::add));
  }

  private SchemaChange.NewColumn field(TableName type, Definition.Field field) {
    ColumnTypes types = new ColumnTypes(keyspaceOf(type), known);
    TypeSizes.refuseIn(field.name(), field.type(), types);
    return new SchemaChange.NewColumn(field.name(), types.resolve(field.type()));
  }
}
