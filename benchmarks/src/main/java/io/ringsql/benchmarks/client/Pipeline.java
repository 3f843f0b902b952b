package io.ringsql.benchmarks.client;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Keeps a number of unlogged batches to Cassandra in flight. */
final class Pipeline {
  private final CqlSession session;
  private final int depth;
  private final Semaphore room;
  private volatile @Nullable Throwable failure;

  Pipeline(CqlSession session, int depth) {
    this.session = session;
    this.depth = depth;
    room = new Semaphore(depth);
  }

  void send(List<BatchableStatement<?>> rows) {
    room.acquireUninterruptibly();
    session
        .executeAsync(BatchStatement.newInstance(BatchType.UNLOGGED, rows))
        .whenComplete(
            (result, error) -> {
              if (error != null) {
                failure = error;
              }
              room.release();
            });
  }

  /** Waits for all the writes, and fails if any did. */
  void drain() {
    room.acquireUninterruptibly(depth);
    room.release(depth);
    if (failure != null) {
      throw new IllegalStateException("A write to Cassandra failed", failure);
    }
  }
}
