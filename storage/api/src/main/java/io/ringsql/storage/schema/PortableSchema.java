package io.ringsql.storage.schema;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.StructType;

/** What the embedded store and the ring can hold, as opposed to what only Cassandra can. */
public final class PortableSchema {
  private PortableSchema() {}

  /** Refuses a change that needs Cassandra. */
  public static void check(SchemaChange change) {
    if (change instanceof SchemaChange.CreateTable create) {
      for (TableColumn column : create.definition().columns()) {
        check(column.name(), column.type(), column.role() == TableColumn.Role.STATIC);
      }
    } else if (change instanceof SchemaChange.AddColumns add) {
      add.columns().forEach(column -> check(column.name(), column.type(), column.isStatic()));
    }
  }

  private static void check(String column, DataType type, boolean isStatic) {
    if (isStatic) {
      throw SqlState.UNSUPPORTED.error("Column '%s' can be STATIC only on Cassandra", column);
    } else if (type instanceof StructType struct && struct.name() != null) {
      throw SqlState.UNSUPPORTED.error("Unknown type %s of column '%s'", struct.name(), column);
    } else if (type instanceof StructType || type instanceof ForeignType) {
      throw SqlState.UNSUPPORTED.error(
          "Column '%s' can have the type %s only on Cassandra", column, type.cqlName());
    }
    type.parts().forEach(part -> check(column, part, false));
  }
}
