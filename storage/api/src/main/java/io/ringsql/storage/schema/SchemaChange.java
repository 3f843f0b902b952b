package io.ringsql.storage.schema;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One DDL statement, as a deterministic function, so that every node reaches the same schema. */
public sealed interface SchemaChange
    permits SchemaChange.CreateKeyspace,
        SchemaChange.AlterKeyspace,
        SchemaChange.DropKeyspace,
        SchemaChange.CreateTable,
        SchemaChange.DropTable,
        SchemaChange.Truncate,
        SchemaChange.AddColumns,
        SchemaChange.DropColumns,
        SchemaChange.SetOptions,
        SchemaChange.CommentOnColumn,
        SchemaChange.CreateIndex,
        SchemaChange.DropIndex,
        SavedViewChange,
        SequenceChange,
        SummaryChange,
        TableChange,
        TypeChange,
        ViewChange {
  /** Returns the next schema, or the same one if there is nothing to do. A wrong change throws. */
  Schema applyTo(Schema schema);

  /** Returns the one keyspace that it changes. */
  String keyspace();

  record CreateKeyspace(String name, Replication replication, boolean ifNotExists)
      implements SchemaChange {
    @Override
    public String keyspace() {
      return name;
    }

    @Override
    public Schema applyTo(Schema schema) {
      if (!schema.keyspaces().containsKey(name)) {
        return schema.with(new Keyspace(name, replication, Map.of()));
      }
      if (ifNotExists) {
        return schema;
      }
      throw SqlState.DUPLICATE_KEYSPACE.error("Keyspace '%s' already exists", name);
    }
  }

  record AlterKeyspace(String name, Replication replication, boolean ifExists)
      implements SchemaChange {
    @Override
    public String keyspace() {
      return name;
    }

    @Override
    public Schema applyTo(Schema schema) {
      if (ifExists && !schema.keyspaces().containsKey(name)) {
        return schema;
      }
      Keyspace before = schema.keyspace(name);
      return before.replication().equals(replication)
          ? schema
          : schema.with(before.with(replication));
    }
  }

  record DropKeyspace(String name, boolean ifExists) implements SchemaChange {
    @Override
    public String keyspace() {
      return name;
    }

    @Override
    public Schema applyTo(Schema schema) {
      if (ifExists && !schema.keyspaces().containsKey(name)) {
        return schema;
      }
      Schema rest = schema.without(schema.keyspace(name).name());
      rest.refuseIfUsed(source -> source.keyspace().equals(name), "Keyspace " + name, "dropped");
      return rest;
    }
  }

  /** {@code sequences} are those that the table's columns own, and are made in the same step. */
  record CreateTable(Table definition, List<Sequence> sequences, boolean ifNotExists)
      implements SchemaChange {
    public CreateTable(Table definition, boolean ifNotExists) {
      this(definition, List.of(), ifNotExists);
    }

    @Override
    public String keyspace() {
      return definition.keyspace();
    }

    @Override
    public Schema applyTo(Schema schema) {
      Keyspace owner = schema.keyspace(definition.keyspace());
      if (ifNotExists && owner.hasRelation(definition.name())) {
        return schema;
      }
      owner.checkNameIsFree(definition.name());
      Table resolved = TypeRules.check(definition.withTypes(owner::resolve));
      owner = owner.with(resolved.withId(schema.nextVersion()));
      for (Sequence sequence : sequences) {
        owner.checkNameIsFree(sequence.name());
        owner = owner.with(sequence);
      }
      return schema.with(owner);
    }
  }

  record DropTable(String keyspace, String table, boolean ifExists) implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      if (ifExists && schema.findRelation(keyspace, table).isEmpty()) {
        return schema;
      }
      schema.keyspace(keyspace).refuseIfViewed(schema.baseTable(keyspace, table), "be dropped");
      schema.refuseIfUsed(keyspace, table, "dropped");
      return schema.with(schema.keyspace(keyspace).without(table));
    }
  }

  record Truncate(String keyspace, String table) implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      return schema.with(schema.baseTable(keyspace, table).withId(schema.nextVersion()));
    }
  }

  /** A column's name and type, before a table gives it an id. */
  record NewColumn(String name, DataType type, boolean isStatic, ColumnRules rules) {
    public NewColumn(String name, DataType type, boolean isStatic) {
      this(name, type, isStatic, ColumnRules.NONE);
    }

    public NewColumn(String name, DataType type) {
      this(name, type, false);
    }
  }

  record AddColumns(String keyspace, String table, List<NewColumn> columns, boolean ifNotExists)
      implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table before = schema.baseTable(keyspace, table);
      Keyspace after = schema.keyspace(keyspace);
      for (NewColumn given : columns) {
        NewColumn column =
            new NewColumn(
                given.name(), after.resolve(given.type()), given.isStatic(), given.rules());
        Table current = requireNonNull(after.tables().get(table));
        if (current.findColumn(column.name()).isEmpty()) {
          after = after.with(TypeRules.check(current.withColumnAdded(column)));
          for (Table view : after.viewsOf(table)) {
            if (requireNonNull(view.view()).allColumns() && !column.isStatic()) {
              after = after.with(view.withColumnAdded(new NewColumn(column.name(), column.type())));
            }
          }
        } else if (!ifNotExists) {
          throw SqlState.DUPLICATE_COLUMN.error(
              "Table %s already has a column '%s'", before.qualifiedName(), column.name());
        }
      }
      return after.equals(schema.keyspace(keyspace)) ? schema : schema.with(after);
    }
  }

  record DropColumns(String keyspace, String table, List<String> columns, boolean ifExists)
      implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table before = schema.baseTable(keyspace, table);
      Table after = before;
      for (String name : columns) {
        if (ifExists && after.findColumn(name).isEmpty()) {
          continue;
        }
        TableColumn column = after.column(name);
        if (column.isKey()) {
          throw SqlState.INVALID_DEFINITION.error(
              "Column '%s' is in the primary key of %s, so it cannot be dropped",
              name, before.qualifiedName());
        }
        for (Index index : schema.keyspace(keyspace).indexesOf(table)) {
          if (index.column().equals(name)) {
            throw SqlState.INVALID_DEFINITION.error(
                "Column '%s' has the index %s. Drop that first", name, index.name());
          }
        }
        schema.keyspace(keyspace).refuseIfViewed(before, "lose a column");
        schema.refuseIfUsed(before, name, "dropped");
        after = after.withoutColumn(column);
      }
      List<Sequence.Owner> owners =
          columns.stream().map(name -> new Sequence.Owner(table, name)).toList();
      Keyspace rest =
          schema
              .keyspace(keyspace)
              .withoutSequences(each -> each.owner() != null && owners.contains(each.owner()));
      return after.equals(before) ? schema : schema.with(rest.with(after));
    }
  }

  /**
   * Changes some options of a table or a materialized view, and its default TTL unless that is
   * null.
   */
  record SetOptions(
      String keyspace, String table, @Nullable Integer defaultTtl, Map<String, Object> options)
      implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table before = schema.tableOrSummary(keyspace, table);
      if (before.kind() == Table.Kind.SUMMARY) {
        checkForSummary(before);
      }
      int ttl = defaultTtl == null ? before.defaultTtl() : defaultTtl;
      if (ttl != before.defaultTtl() && before.view() != null) {
        throw SqlState.INVALID_DEFINITION.error(
            "A materialized view's rows expire with those of its base table");
      }
      Table after = TypeRules.check(before.withOptions(ttl, before.options().with(options)));
      return after.equals(before) ? schema : schema.with(after);
    }

    private void checkForSummary(Table summary) {
      if (defaultTtl != null
          || !Set.of(TableOptions.COMMENT, TableOptions.SCANNABLE).containsAll(options.keySet())) {
        throw SqlState.UNSUPPORTED.error(
            "The summary %s takes only the options comment and scannable", summary.qualifiedName());
      } else if (summary.hasHiddenKey() && !summary.options().with(options).scannable()) {
        throw SqlState.UNSUPPORTED.error(
            "The summary %s has no key, so it stays scannable", summary.qualifiedName());
      }
    }
  }

  /** An empty comment removes the one that the column has. */
  record CommentOnColumn(String keyspace, String table, String column, String comment)
      implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table before = schema.tableOrSummary(keyspace, table);
      Table after =
          before.withOptions(
              before.defaultTtl(),
              before.options().withComment(before.column(column).name(), comment));
      return after.equals(before) ? schema : schema.with(after);
    }
  }

  /**
   * Returns once the index covers the rows that exist. Writes go on meanwhile.
   *
   * @param target null for the column's {@linkplain Index.Target#defaultFor default}
   */
  record CreateIndex(
      String keyspace,
      String name,
      String table,
      String column,
      Index.@Nullable Target target,
      Map<String, String> options,
      boolean ifNotExists)
      implements SchemaChange {
    public CreateIndex(
        String keyspace, String name, String table, String column, boolean ifNotExists) {
      this(keyspace, name, table, column, null, Map.of(), ifNotExists);
    }

    @Override
    public Schema applyTo(Schema schema) {
      Table indexed = schema.baseTable(keyspace, table);
      DataType type = indexed.column(column).type();
      Index made =
          new Index(
              schema.nextVersion(),
              name,
              table,
              column,
              target == null ? Index.Target.defaultFor(type) : target,
              options);
      Keyspace owner = schema.keyspace(keyspace);
      for (Index index : owner.indexes().values()) {
        if (index.name().equals(name)
            || (index.table().equals(table)
                && index.column().equals(column)
                && index.target() == made.target()
                && index.servesReads(indexed) == made.servesReads(indexed))) {
          if (ifNotExists) {
            return schema;
          }
          throw SqlState.DUPLICATE_TABLE.error(
              "Index %s on %s (%s) already exists", index.name(), index.table(), index.column());
        }
      }
      if (indexed.partitionKey().equals(List.of(indexed.column(column)))) {
        throw SqlState.INVALID_DEFINITION.error(
            "Column '%s' is the partition key, so it needs no index", column);
      }
      boolean ofParts = made.target() != Index.Target.VALUE && made.target() != Index.Target.FULL;
      if (!made.target().fits(type) || ofParts != type.isMultiCell() || indexed.hasCounters()) {
        throw SqlState.UNSUPPORTED.error(
            "Column '%s' of type %s cannot have %s index",
            column, type.cqlName(), target == null ? "an" : "this kind of");
      }
      return schema.with(owner.with(made));
    }
  }

  record DropIndex(String keyspace, String name, boolean ifExists) implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      Keyspace owner = schema.keyspaces().get(keyspace);
      Index index = owner == null ? null : owner.indexes().get(name);
      if (index != null) {
        return schema.with(schema.keyspace(keyspace).withoutIndexes(List.of(index)));
      }
      if (ifExists) {
        return schema;
      }
      throw SqlState.NO_SUCH_OBJECT.error("Index %s.%s does not exist", keyspace, name);
    }
  }
}
