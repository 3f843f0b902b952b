package io.ringsql.storage.cassandra.write;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.uuid.Uuids;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.cassandra.request.Await;
import io.ringsql.storage.cassandra.request.Requests;
import io.ringsql.storage.error.SqlState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * A reading of the clock of a transaction's coordinator. That node stamps the transaction with the
 * start of its current millisecond, plus a count, while plain writes carry a client's microseconds.
 *
 * @param millis what the node's clock had reached by {@code readAt}
 * @param readAt a value of {@link System#nanoTime}
 */
record NodeClock(Node node, long millis, long readAt, Clock local) {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  /** This process's later writes follow the node's clock, so it must be roughly right. */
  private static final Duration MOST_AHEAD = Duration.ofMinutes(1);

  /** Asks the node that {@code statement} would go to. */
  static NodeClock read(
      Requests requests, Clock local, BoundStatement statement, RequestOptions options) {
    AsyncResultSet answer = Await.result(requests.askTime(statement, options), options.timeout());
    long readAt = System.nanoTime();
    long millis = Uuids.unixTimestamp(requireNonNull(requireNonNull(answer.one()).getUuid(0)));
    if (millis - local.millis() > MOST_AHEAD.toMillis()) {
      throw SqlState.WRONG_STATE.error(
          "Cassandra's clock reads %s and this machine's %s. Conditional writes need them to agree",
          Instant.ofEpochMilli(millis), local.instant());
    }
    Node node = requireNonNull(answer.getExecutionInfo().getCoordinator());
    return new NodeClock(node, millis, readAt, local);
  }

  /** Returns once the node can only give stamps that are later than {@code timestamp}. */
  void awaitPast(long timestamp) {
    long wait = Math.floorDiv(timestamp, 1000) + 1 - millis;
    if (wait > LONGEST_WAIT.toMillis()) {
      throw SqlState.WRONG_STATE.error(
          "Write timestamp %d is %,d ms ahead of Cassandra's clock, and would hide a conditional"
              + " write. Check the clocks, and any USING TIMESTAMP",
          timestamp, wait);
    }
    try {
      if (wait > 0) {
        Thread.sleep(wait);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error(e, "Interrupted while waiting for Cassandra's clock");
    }
  }

  /** Returns the last microsecond of the current millisecond, by the later of the two clocks. */
  long latestStamp() {
    long elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - readAt) + 1;
    return Math.max(millis + elapsed, local.millis()) * 1000 + 999;
  }
}
