package io.ringsql.storage.schema;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.SqlState;
import java.util.List;

/** Makes or drops a materialized view. */
public sealed interface ViewChange extends SchemaChange {
  /**
   * The definition has a {@link ViewQuery}, and columns of the types that its base table gives
   * them.
   */
  record Create(Table definition, boolean ifNotExists) implements ViewChange {
    @Override
    public String keyspace() {
      return definition.keyspace();
    }

    @Override
    public Schema applyTo(Schema schema) {
      if (schema.findTable(definition.keyspace(), definition.name()).isEmpty()) {
        check(schema.table(definition.keyspace(), requireNonNull(definition.view()).base()));
      }
      return new CreateTable(definition, ifNotExists).applyTo(schema);
    }

    /** These rules give each row of the base table at most one row of the view. */
    private void check(Table base) {
      if (base.kind() != Table.Kind.TABLE || base.hasCounters()) {
        throw SqlState.INVALID_DEFINITION.error(
            "%s is a view or has counters, so it can have no materialized view",
            base.qualifiedName());
      }
      for (TableColumn column : definition.columns()) {
        if (base.column(column.name()).isStatic()) {
          throw SqlState.INVALID_DEFINITION.error(
              "A materialized view cannot show the static column '%s'", column.name());
        }
      }
      List<TableColumn> key =
          definition.primaryKey().stream().map(column -> base.column(column.name())).toList();
      if (!key.containsAll(base.primaryKey()) || key.size() > base.primaryKey().size() + 1) {
        throw SqlState.INVALID_DEFINITION.error(
            "The key of a materialized view needs all of %s, and takes at most one more column",
            base.primaryKey().stream().map(TableColumn::name).toList());
      }
    }
  }

  record Drop(String keyspace, String name, boolean ifExists) implements ViewChange {
    @Override
    public Schema applyTo(Schema schema) {
      if (ifExists && schema.findRelation(keyspace, name).isEmpty()) {
        return schema;
      }
      if (schema.table(keyspace, name).view() == null) {
        throw SqlState.INVALID_DEFINITION.error("%s.%s is a table. Use DROP TABLE", keyspace, name);
      }
      schema.refuseIfUsed(keyspace, name, "dropped");
      return schema.with(schema.keyspace(keyspace).without(name));
    }
  }
}
