package io.ringsql.tools.load;

import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableBuilder;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The user types that a new table needs to keep the names of the fields in a file's structs. */
final class NewTypes {
  private final NewTable wanted;
  private final Map<String, StructType> known;
  private final List<StructType> missing = new ArrayList<>();

  NewTypes(NewTable wanted, Keyspace keyspace) {
    this.wanted = wanted;
    this.known = new HashMap<>(keyspace.types());
  }

  /** Returns the table with a user type for each struct that is not a plain tuple. */
  Table nameStructs(Table table) {
    TableBuilder named = Table.builder(wanted.keyspace(), wanted.name());
    for (TableColumn column : table.visibleColumns()) {
      named.column(column.name(), named(column.type(), column.name()));
      named.rules(column.name(), column.rules());
    }
    return wanted.withKey(named);
  }

  /** Returns the types to create, each after those that it uses. */
  List<StructType> missing() {
    return missing;
  }

  private DataType named(DataType type, String holder) {
    if (!(type instanceof StructType struct)
        || struct.fieldNames().equals(StructType.positionalNames(struct.parts().size()))) {
      return type.withParts(type.parts().stream().map(part -> named(part, holder)).toList());
    }
    List<String> folded = struct.fieldNames().stream().map(NewTable::fold).toList();
    List<String> fields = Set.copyOf(folded).size() == folded.size() ? folded : struct.fieldNames();
    List<DataType> parts = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      parts.add(named(struct.parts().get(i), fields.get(i)));
    }
    for (int attempt = 1; ; attempt++) {
      String name = wanted.name() + "_" + holder + (attempt == 1 ? "" : "_" + attempt);
      StructType candidate = new StructType(name, fields, parts, true);
      StructType other = known.putIfAbsent(name, candidate);
      if (other == null) {
        missing.add(candidate);
        return candidate;
      } else if (other.fieldNames().equals(fields) && other.parts().equals(parts)) {
        return candidate;
      }
    }
  }
}
