package io.ringsql.server.csv;

import io.ringsql.adapter.result.BatchResult;
import io.ringsql.adapter.runtime.Cancellation;
import io.ringsql.adapter.session.Request;
import io.ringsql.adapter.session.Session;
import io.ringsql.storage.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store that this process has open, which takes values as they are. */
public record OpenStore(Session session) implements Destination {
  @Override
  public boolean isReadOnly() {
    return session.isReadOnly();
  }

  @Override
  public @Nullable String keyspace() {
    return session.keyspace();
  }

  @Override
  public boolean hasTable(String keyspace, String name) {
    return session.schema().keyspace(keyspace).tables().containsKey(name);
  }

  @Override
  public Table table(String keyspace, String name) {
    return session.schema().table(keyspace, name);
  }

  @Override
  public void execute(String sql) {
    session.prepare(sql).execute(List.of(), request());
  }

  @Override
  public BatchResult executeBatch(String sql, List<List<@Nullable Object>> rows) {
    return session.prepare(sql).executeBatch(rows, request());
  }

  private static Request request() {
    return new Request(0, 0, new Cancellation());
  }
}
