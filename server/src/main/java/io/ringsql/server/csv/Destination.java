package io.ringsql.server.csv;

import io.ringsql.adapter.result.BatchResult;
import io.ringsql.storage.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where an import finds its table and sends its rows. */
public sealed interface Destination permits OpenStore, RemoteServer {
  boolean isReadOnly();

  /** Returns the keyspace in use, if there is one. */
  @Nullable String keyspace();

  boolean hasTable(String keyspace, String name);

  Table table(String keyspace, String name);

  void execute(String sql);

  /** Runs a statement for each row. A later row's write supersedes an earlier one's. */
  BatchResult executeBatch(String sql, List<List<@Nullable Object>> rows);
}
