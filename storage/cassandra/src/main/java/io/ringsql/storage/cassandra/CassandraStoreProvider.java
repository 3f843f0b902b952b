package io.ringsql.storage.cassandra;

import io.ringsql.storage.Store;
import io.ringsql.storage.StoreProvider;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.cassandra.session.Sessions;
import java.time.Duration;

/** Opens {@code cassandra} targets, whose location is {@code HOST[:PORT],...}. */
public final class CassandraStoreProvider implements StoreProvider {
  @Override
  public String scheme() {
    return "cassandra";
  }

  @Override
  public Store open(StoreTarget target, Duration timeout) {
    return new CassandraStore(
        Sessions.open(target, timeout), target.options().getOrDefault("user", ""), timeout);
  }
}
