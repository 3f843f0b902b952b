package io.ringsql.storage.ring.transport;

import io.ringsql.storage.Consistency;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Finds out, before anything is sent, whether enough replicas are up. */
public final class Quorum {
  private Quorum() {}

  /** Says whether {@code required} of the replicas are known to be up. */
  public static boolean isUp(Transport transport, List<Address> replicas, int required) {
    int up = 0;
    for (Address replica : replicas) {
      up += transport.isUp(replica) ? 1 : 0;
    }
    return up >= required;
  }

  /** Asks each replica afresh, and fails as unavailable if too few answer. */
  public static CompletableFuture<Void> confirm(
      Transport transport, List<Address> replicas, Consistency consistency, Deadline deadline) {
    int required = consistency.required(replicas.size());
    return new Poll(transport, replicas, Request.PING, deadline, answer -> true)
        .askAll(required)
        .thenAccept(
            result -> {
              if (result.answers().size() < required) {
                throw unavailable(consistency, replicas, result);
              }
            });
  }

  /** Returns the error for a request that too few of its replicas could serve. */
  public static RingSqlException unavailable(
      Consistency consistency, List<Address> replicas, Poll.Result result) {
    return SqlState.UNAVAILABLE.error(
        "Too few replicas are up: %s needs %d of %d (%s)",
        consistency, consistency.required(replicas.size()), replicas.size(), result.faults());
  }
}
