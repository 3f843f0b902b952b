package io.ringsql.storage.cassandra.write;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.Selects;
import io.ringsql.storage.cassandra.session.Failures;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Table;
import java.time.Duration;
import java.util.function.Predicate;

/** Waits for an index, which each node builds in the background after the DDL has returned. */
record IndexBuild(CqlSession session, Table table, Index index, Duration timeout) {
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** This table's {@code table_name} holds the keyspace. */
  private static final String BUILT =
      "SELECT index_name FROM system.\"IndexInfo\" WHERE table_name = ? AND index_name = ?";

  /** Returns once each node in use has built the index, and has heard that the others have. */
  void await() {
    long deadline = System.nanoTime() + timeout.toNanos();
    SimpleStatement built = SimpleStatement.newInstance(BUILT, table.keyspace(), index.name());
    Cql cql = Selects.indexProbe(table, table.column(index.column()));
    SimpleStatement probe = SimpleStatement.newInstance(cql.text(), cql.values().toArray());
    awaitEachNode(built, answer -> answer.one() != null, deadline);
    awaitEachNode(probe, answer -> true, deadline);
  }

  private void awaitEachNode(SimpleStatement query, Predicate<ResultSet> ready, long deadline) {
    SimpleStatement local =
        query.setConsistencyLevel(ConsistencyLevel.LOCAL_ONE).setTimeout(timeout);
    for (Node node : session.getMetadata().getNodes().values()) {
      while (node.getOpenConnections() > 0 && !passes(local.setNode(node), ready)) {
        if (System.nanoTime() - deadline > 0) {
          throw SqlState.TIMEOUT.error(
              "Index %s is made, but Cassandra is still building it", index.name());
        }
        pause();
      }
    }
  }

  private boolean passes(SimpleStatement query, Predicate<ResultSet> ready) {
    try {
      return ready.test(session.execute(query));
    } catch (DriverException e) {
      if (Failures.isIndexNotReady(e)) {
        return false;
      }
      RingSqlException failure = Failures.of(e);
      throw failure
          .state()
          .error(
              e, "Index %s is made, but may not be ready. %s", index.name(), failure.getMessage());
    }
  }

  private void pause() {
    try {
      Thread.sleep(PAUSE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error(e, "Interrupted while Cassandra builds %s", index.name());
    }
  }
}
