package io.ringsql.storage.ring.transport;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Replicas;
import io.ringsql.storage.ring.protocol.Request;
import java.util.concurrent.CompletableFuture;

/** Finds out, before anything is sent, whether enough replicas are up. */
public final class Quorum {
  private Quorum() {}

  /** Says whether enough replicas are known to be up. */
  public static boolean isUp(Transport transport, Replicas replicas, StoreConsistency consistency) {
    return ResponseRequirement.of(replicas, consistency).isMetBy(transport::isUp);
  }

  /** Asks each replica afresh, and fails as unavailable if too few answer. */
  public static CompletableFuture<Void> confirm(
      Transport transport, Replicas replicas, StoreConsistency consistency, Deadline deadline) {
    return new QuorumCall(transport, replicas.all(), Request.PING, deadline, answer -> true)
        .askAll(ResponseRequirement.of(replicas, consistency))
        .thenAccept(
            result -> {
              if (!result.isMet()) {
                throw unavailable(consistency, replicas, result);
              }
            });
  }

  /** Returns the error for a request that too few of its replicas could serve. */
  public static RingSqlException unavailable(
      StoreConsistency consistency, Replicas replicas, QuorumCall.Result result) {
    return result
        .turnedAway()
        .orElseGet(
            () ->
                SqlState.UNAVAILABLE.error(
                    "Too few replicas are up: %s needs %s (%s)",
                    consistency, needs(consistency, replicas), result.faults()));
  }

  /** Says, for a user, how many replicas a level takes. */
  public static String needs(StoreConsistency consistency, Replicas replicas) {
    int now = replicas.nodes().size();
    int next = replicas.next().size();
    return consistency.required(now)
        + " of "
        + now
        + (replicas.isMoving()
            ? " old and " + consistency.required(next) + " of " + next + " new"
            : "");
  }
}
