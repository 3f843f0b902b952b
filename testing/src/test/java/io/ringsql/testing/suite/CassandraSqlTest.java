package io.ringsql.testing.suite;

import io.ringsql.storage.cassandra.TestCassandra;

final class CassandraSqlTest extends SqlSuite {
  @Override
  String url() {
    return "jdbc:ringsql:cassandra://" + TestCassandra.shared().location();
  }

  @Override
  int replicationFactor() {
    return 1;
  }
}
