package io.ringsql.storage.schema;

import io.ringsql.storage.error.SqlState;

/** Makes, changes or drops a sequence. */
public sealed interface SequenceChange extends SchemaChange {
  record Create(String keyspace, Sequence sequence, boolean ifNotExists) implements SequenceChange {
    @Override
    public Schema applyTo(Schema schema) {
      Keyspace owner = schema.keyspace(keyspace);
      if (ifNotExists && owner.hasRelation(sequence.name())) {
        return schema;
      }
      owner.checkNameIsFree(sequence.name());
      checkOwner(schema, keyspace, sequence);
      return schema.with(owner.with(sequence));
    }
  }

  /** Replaces the definition of the sequence that has the same name. */
  record Alter(String keyspace, Sequence sequence) implements SequenceChange {
    @Override
    public Schema applyTo(Schema schema) {
      Keyspace owner = schema.keyspace(keyspace);
      checkOwner(schema, keyspace, sequence);
      return owner.sequence(sequence.name()).equals(sequence)
          ? schema
          : schema.with(owner.with(sequence));
    }
  }

  record Drop(String keyspace, String name, boolean ifExists) implements SequenceChange {
    @Override
    public Schema applyTo(Schema schema) {
      Keyspace found = schema.keyspaces().get(keyspace);
      if (ifExists && (found == null || !found.sequences().containsKey(name))) {
        return schema;
      }
      Keyspace owner = schema.keyspace(keyspace);
      Sequence dropped = owner.sequence(name);
      for (Table table : owner.tables().values()) {
        for (TableColumn column : table.columns()) {
          ColumnRules.Identity identity = column.rules().identity();
          if (identity != null && identity.sequence().equals(name)) {
            throw SqlState.DEPENDED_ON.error(
                "Sequence %s gives column '%s' of %s its values, so it cannot be dropped",
                name, column.name(), table.qualifiedName());
          }
        }
      }
      return schema.with(owner.withoutSequences(dropped::equals));
    }
  }

  private static void checkOwner(Schema schema, String keyspace, Sequence sequence) {
    Sequence.Owner owner = sequence.owner();
    if (owner != null) {
      schema.table(keyspace, owner.table()).column(owner.column());
    }
  }
}
