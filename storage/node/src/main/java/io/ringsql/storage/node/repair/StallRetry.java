package io.ringsql.storage.node.repair;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.replication.ReplicaAccess;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Repeats a step of a repair or a move while its nodes are up and well but slow, as when RocksDB
 * holds writes back to catch up with its compactions.
 */
record StallRetry(ReplicaAccess node, NodeHost host) {
  private static final Duration MAX_STALL = Duration.ofMinutes(10);

  private static final Set<SqlState> SLOW =
      Set.of(
          SqlState.TIMEOUT,
          SqlState.OVERLOADED,
          SqlState.CONNECTION_LOST,
          SqlState.OUTCOME_UNKNOWN);

  /** Returns the state with which a call that fell short should fail. */
  static SqlState stateOf(QuorumCall.Result result) {
    return SLOW.stream().anyMatch(result::ranInto) ? SqlState.TIMEOUT : SqlState.UNAVAILABLE;
  }

  /** Runs a step that needs these nodes, and is safe to repeat. */
  <T> CompletableFuture<T> run(List<Address> nodes, Supplier<CompletableFuture<T>> step) {
    return run(nodes, step, host.deadline(MAX_STALL));
  }

  private <T> CompletableFuture<T> run(
      List<Address> nodes, Supplier<CompletableFuture<T>> step, Deadline deadline) {
    return step.get()
        .exceptionallyCompose(
            fault ->
                SLOW.contains(RingSqlException.from(fault).state())
                        && nodes.stream().allMatch(node::isHealthy)
                        && !deadline.hasPassed()
                    ? host.pause()
                        .thenComposeAsync(paused -> run(nodes, step, deadline), host.workers())
                    : CompletableFuture.failedFuture(fault));
  }
}
