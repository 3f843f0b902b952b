package io.ringsql.storage.schema;

import io.ringsql.storage.error.SqlState;

/** Changes a table's names or rules, and none of its stored rows. */
public sealed interface TableChange extends SchemaChange {
  String table();

  /** Fails with {@link SqlState#SCHEMA_CHANGED} unless the column still has {@code before}. */
  record SetRules(
      String keyspace, String table, String column, ColumnRules before, ColumnRules after)
      implements TableChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table old = schema.baseTable(keyspace, table);
      TableColumn changed = old.column(column);
      checkUnchanged(old, changed.rules(), before);
      return before.equals(after) ? schema : schema.with(old.withColumn(changed.withRules(after)));
    }
  }

  /** Fails with {@link SqlState#SCHEMA_CHANGED} unless the table still has {@code before}. */
  record SetKeyNames(String keyspace, String table, KeyNames before, KeyNames after)
      implements TableChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table old = schema.baseTable(keyspace, table);
      checkUnchanged(old, old.options().keyNames(), before);
      return before.equals(after)
          ? schema
          : schema.with(old.withOptions(old.defaultTtl(), old.options().with(after)));
    }
  }

  /** The table keeps its id, its indexes and its sequences. */
  record Rename(String keyspace, String table, String newName) implements TableChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table old = schema.baseTable(keyspace, table);
      Keyspace owner = schema.keyspace(keyspace);
      owner.checkNameIsFree(newName);
      owner.refuseIfViewed(old, "be renamed");
      schema.refuseIfUsed(keyspace, table, "renamed");
      return schema.with(owner.withRenamed(table, old.withName(newName), column -> column));
    }
  }

  record RenameColumn(String keyspace, String table, String column, String newName)
      implements TableChange {
    @Override
    public Schema applyTo(Schema schema) {
      Table old = schema.baseTable(keyspace, table);
      TableColumn renamed = old.column(column).withName(newName);
      if (old.findColumn(newName).isPresent()) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "Table %s already has a column '%s'", old.qualifiedName(), newName);
      }
      Keyspace owner = schema.keyspace(keyspace);
      owner.refuseIfViewed(old, "have a column renamed");
      schema.refuseIfUsed(old, column, "renamed");
      Table after =
          old.withColumn(renamed)
              .withOptions(old.defaultTtl(), old.options().withColumnRenamed(column, newName));
      return schema.with(
          owner.withRenamed(table, after, name -> name.equals(column) ? newName : name));
    }
  }

  private static void checkUnchanged(Table table, Object found, Object expected) {
    if (!found.equals(expected)) {
      throw SqlState.SCHEMA_CHANGED.error(
          "Another client altered table %s meanwhile", table.qualifiedName());
    }
  }
}
