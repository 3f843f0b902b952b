package io.ringsql.storage.schema;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import java.util.Map;

/** One DDL statement, as a deterministic function, so that every node reaches the same schema. */
public sealed interface SchemaChange {
  /** Returns the next schema, or the same one if there is nothing to do. A wrong change throws. */
  Schema applyTo(Schema schema);

  record CreateKeyspace(String name, Replication replication, boolean ifNotExists)
      implements SchemaChange {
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
    public Schema applyTo(Schema schema) {
      if (ifExists && !schema.keyspaces().containsKey(name)) {
        return schema;
      }
      Keyspace before = schema.keyspace(name);
      return before.replication().equals(replication)
          ? schema
          : schema.with(new Keyspace(name, replication, before.tables(), before.indexes()));
    }
  }

  record DropKeyspace(String name, boolean ifExists) implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      if (ifExists && !schema.keyspaces().containsKey(name)) {
        return schema;
      }
      return schema.without(schema.keyspace(name).name());
    }
  }

  record CreateTable(Table definition, boolean ifNotExists) implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      if (schema.findTable(definition.keyspace(), definition.name()).isEmpty()) {
        return schema.with(definition.withId(schema.nextVersion()));
      }
      if (ifNotExists) {
        return schema;
      }
      throw SqlState.DUPLICATE_TABLE.error("Table %s already exists", definition.qualifiedName());
    }
  }

  record DropTable(String keyspace, String table, boolean ifExists) implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      if (ifExists && schema.findTable(keyspace, table).isEmpty()) {
        return schema;
      }
      return schema.with(schema.keyspace(keyspace).without(schema.table(keyspace, table).name()));
    }
  }

  record Truncate(String keyspace, String table) implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      return schema.with(schema.table(keyspace, table).withId(schema.nextVersion()));
    }
  }

  /** A column's name and type, before a table gives it an id. */
  record NewColumn(String name, DataType type, boolean isStatic) {
    public NewColumn(String name, DataType type) {
      this(name, type, false);
    }
  }

  record AddColumns(String keyspace, String table, List<NewColumn> columns, boolean ifNotExists)
      implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table before = schema.table(keyspace, table);
      Table after = before;
      for (NewColumn column : columns) {
        if (after.findColumn(column.name()).isEmpty()) {
          after = after.withColumnAdded(column.name(), column.type());
        } else if (!ifNotExists) {
          throw SqlState.DUPLICATE_COLUMN.error(
              "Table %s already has a column '%s'", before.qualifiedName(), column.name());
        }
      }
      return after.equals(before) ? schema : schema.with(after);
    }
  }

  record DropColumns(String keyspace, String table, List<String> columns, boolean ifExists)
      implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table before = schema.table(keyspace, table);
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
        after = after.withoutColumn(column);
      }
      return after.equals(before) ? schema : schema.with(after);
    }
  }

  /** Returns once the index covers the rows that exist. Writes go on meanwhile. */
  record CreateIndex(String keyspace, String name, String table, String column, boolean ifNotExists)
      implements SchemaChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table indexed = schema.table(keyspace, table);
      TableColumn target = indexed.column(column);
      Keyspace owner = schema.keyspace(keyspace);
      for (Index index : owner.indexes().values()) {
        if (index.name().equals(name)
            || (index.table().equals(table) && index.column().equals(column))) {
          if (ifNotExists) {
            return schema;
          }
          throw SqlState.DUPLICATE_TABLE.error(
              "Index %s on %s (%s) already exists", index.name(), index.table(), index.column());
        }
      }
      if (indexed.partitionKey().equals(List.of(target))) {
        throw SqlState.INVALID_DEFINITION.error(
            "Column '%s' is the partition key, so it needs no index", column);
      }
      if (!(target.type() instanceof ScalarType)) {
        throw SqlState.UNSUPPORTED.error(
            "Column '%s' of type %s cannot have an index", column, target.type().cqlName());
      }
      return schema.with(owner.with(new Index(schema.nextVersion(), name, table, column)));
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
      throw SqlState.NO_SUCH_TABLE.error("Index %s.%s does not exist", keyspace, name);
    }
  }
}
