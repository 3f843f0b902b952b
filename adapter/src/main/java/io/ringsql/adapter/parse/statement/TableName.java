package io.ringsql.adapter.parse.statement;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import org.jspecify.annotations.Nullable;

/** A table's name as written, with or without its keyspace. */
public record TableName(@Nullable String keyspace, String name) {
  /** Returns the keyspace that is written, or else the connection's. */
  public String keyspaceOr(@Nullable String current) {
    String chosen = keyspace != null ? keyspace : current;
    if (chosen == null) {
      throw SqlState.NO_SUCH_KEYSPACE.error(
          "No keyspace is in use. Write KEYSPACE.%s, or run USE first", name);
    }
    return chosen;
  }

  public Table resolve(Schema schema, @Nullable String current) {
    return schema.table(keyspaceOr(current), name);
  }
}
