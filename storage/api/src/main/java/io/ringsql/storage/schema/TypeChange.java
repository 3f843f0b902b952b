package io.ringsql.storage.schema;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A change to a keyspace's user types. A user type among the fields needs only its name. */
public sealed interface TypeChange extends SchemaChange {
  String name();

  record Create(String keyspace, String name, List<NewColumn> fields, boolean ifNotExists)
      implements TypeChange {
    @Override
    public Schema applyTo(Schema schema) {
      Keyspace owner = schema.keyspace(keyspace);
      if (!owner.types().containsKey(name)) {
        return schema.with(
            owner.with(
                withFields(owner, new StructType(name, List.of(), List.of(), false), fields)));
      }
      if (ifNotExists) {
        return schema;
      }
      throw SqlState.DUPLICATE_TYPE.error("Type %s.%s already exists", keyspace, name);
    }
  }

  /** Values that were stored before read as null in the new field. */
  record AddField(String keyspace, String name, NewColumn field, boolean ifNotExists)
      implements TypeChange {
    @Override
    public Schema applyTo(Schema schema) {
      Keyspace owner = schema.keyspace(keyspace);
      StructType before = owner.type(name);
      if (ifNotExists && before.fieldNames().contains(field.name())) {
        return schema;
      }
      for (Table table : owner.tablesAndSummaries().toList()) {
        // A longer value would have another token.
        if (table.partitionKey().stream().anyMatch(key -> key.type().uses(name))) {
          throw SqlState.DEPENDED_ON.error(
              "Type %s is in the partition key of %s, so it cannot gain a field",
              name, table.qualifiedName());
        }
      }
      Keyspace after = owner.with(withFields(owner, before, List.of(field)));
      after.tablesAndSummaries().forEach(TypeRules::check);
      return schema.with(after);
    }
  }

  /** {@code renames} gives the new name for each old one. */
  record RenameFields(String keyspace, String name, Map<String, String> renames)
      implements TypeChange {
    @Override
    public Schema applyTo(Schema schema) {
      if (!renames.isEmpty()) {
        for (Table table : schema.keyspace(keyspace).tablesAndSummaries().toList()) {
          for (TableColumn column : table.columns()) {
            if (column.type().uses(name)) {
              schema.refuseIfUsed(table, column.name(), "given other field names");
            }
          }
        }
      }
      Keyspace owner = schema.keyspace(keyspace);
      StructType before = owner.type(name);
      for (String old : renames.keySet()) {
        if (!before.fieldNames().contains(old)) {
          throw SqlState.NO_SUCH_COLUMN.error("Type %s has no field '%s'", name, old);
        }
      }
      return renames.isEmpty()
          ? schema
          : schema.with(
              owner.with(
                  checked(
                      name,
                      before.fieldNames().stream()
                          .map(old -> renames.getOrDefault(old, old))
                          .toList(),
                      before.parts())));
    }
  }

  record Drop(String keyspace, String name, boolean ifExists) implements TypeChange {
    @Override
    public Schema applyTo(Schema schema) {
      Keyspace owner = schema.keyspaces().get(keyspace);
      if (ifExists && (owner == null || !owner.types().containsKey(name))) {
        return schema;
      }
      Keyspace rest =
          schema
              .keyspace(keyspace)
              .withoutType(requireNonNull(schema.keyspace(keyspace).type(name).name()));
      List<String> users = new ArrayList<>();
      rest.types()
          .forEach(
              (other, type) -> {
                if (type.uses(name)) {
                  users.add(other);
                }
              });
      rest.tablesAndSummaries()
          .filter(table -> table.columns().stream().anyMatch(column -> column.type().uses(name)))
          .forEach(table -> users.add(table.name()));
      if (!users.isEmpty()) {
        throw SqlState.DEPENDED_ON.error(
            "Type %s is still used by %s", name, String.join(", ", users));
      }
      return schema.with(rest);
    }
  }

  private static StructType withFields(Keyspace owner, StructType type, List<NewColumn> added) {
    String name = requireNonNull(type.name());
    List<String> names = new ArrayList<>(type.fieldNames());
    List<DataType> parts = new ArrayList<>(type.parts());
    for (NewColumn field : added) {
      DataType part = owner.resolve(field.type());
      if (part.uses(name)) {
        throw SqlState.INVALID_DEFINITION.error("Type %s cannot contain itself", name);
      } else if (part instanceof StructType && part.isMultiCell()) {
        throw SqlState.INVALID_DEFINITION.error(
            "Field '%s' must be frozen<%s>", field.name(), part.cqlName());
      }
      names.add(field.name());
      parts.add(part);
    }
    return checked(name, names, parts);
  }

  private static StructType checked(String name, List<String> fieldNames, List<DataType> parts) {
    if (Set.copyOf(fieldNames).size() < fieldNames.size()) {
      throw SqlState.DUPLICATE_COLUMN.error("Type %s cannot have two fields of one name", name);
    }
    StructType type = new StructType(name, List.copyOf(fieldNames), List.copyOf(parts), false);
    TypeRules.checkParts(name, type);
    return type;
  }
}
