package io.ringsql.storage.node.consensus;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Gets a change committed by whichever node is the leader, and announces the result to the members.
 */
public final class Proposer {
  private final Transport transport;
  private final Executor afterPause;

  /** Takes, as {@code afterPause}, an executor that runs each task a moment later. */
  public Proposer(Transport transport, Executor afterPause) {
    this.transport = transport;
    this.afterPause = afterPause;
  }

  /** Completes with metadata that includes the proposal, or fails with why it was refused. */
  public CompletableFuture<Metadata> propose(
      Proposal proposal, Supplier<Membership> membership, Deadline deadline) {
    return askLeader(new Request.Propose(proposal.encode()), membership, deadline)
        .thenApply(answer -> answer.as(Response.Described.class).metadata());
  }

  /** Puts a request to all members, again and again until one of them leads and answers. */
  public CompletableFuture<Response> askLeader(
      Request request, Supplier<Membership> membership, Deadline deadline) {
    Membership ring = membership.get();
    // Check for a majority first. A partitioned leader would log the request and never learn its
    // outcome.
    return new QuorumCall(transport, ring.voters(), Request.PING, deadline, answer -> true)
        .askAll(ring.majority())
        .thenCompose(
            up -> {
              if (up.answers().size() < ring.majority()) {
                throw noMajority(ring, up, false);
              }
              return attempt(request, membership, deadline, false);
            });
  }

  /**
   * Hands metadata to every member that is up. It fails unless most voters then have it, and all
   * members but {@code mayMiss}.
   */
  public CompletableFuture<Void> announce(Metadata metadata, int mayMiss, Deadline deadline) {
    Membership ring = metadata.membership();
    Request announce = new Request.Announce(metadata);
    List<Address> followers = new ArrayList<>(ring.addresses());
    followers.removeAll(ring.voters());
    Predicate<Response> adopted = Response.Done.class::isInstance;
    return new QuorumCall(transport, ring.voters(), announce, deadline, adopted)
        .gather(Math.max(ring.majority(), ring.voters().size() - mayMiss))
        .thenAcceptBoth(
            new QuorumCall(transport, followers, announce, deadline, adopted)
                .gather(Math.max(0, followers.size() - mayMiss)),
            (voters, rest) -> {
              int missed =
                  ring.addresses().size() - voters.answers().size() - rest.answers().size();
              if (voters.answers().size() < ring.majority() || missed > mayMiss) {
                throw SqlState.OUTCOME_UNKNOWN.error(
                    "The change was committed, but may not show until more nodes are up (%s)",
                    (voters.failures().isEmpty() ? rest : voters).faults());
              }
            });
  }

  /** Completes a moment from now. */
  public CompletableFuture<Void> pause() {
    return CompletableFuture.runAsync(() -> {}, afterPause);
  }

  private CompletableFuture<Response> attempt(
      Request request, Supplier<Membership> membership, Deadline deadline, boolean maybeLogged) {
    Membership ring = membership.get();
    return new QuorumCall(transport, ring.addresses(), request, deadline, Proposer::isDecision)
        .gather(0)
        .thenCompose(
            result -> {
              Response decision = result.answer();
              if (decision != null) {
                return CompletableFuture.completedFuture(decision);
              }
              boolean open =
                  maybeLogged
                      || result.unanswered()
                      || result.refusals().values().stream()
                          .anyMatch(Response.Failure.class::isInstance);
              if (deadline.hasPassed()) {
                throw noMajority(ring, result, open);
              }
              return pause().thenCompose(paused -> attempt(request, membership, deadline, open));
            });
  }

  private static boolean isDecision(Response answer) {
    return answer instanceof Response.Failure failure
        ? failure.state() != SqlState.OUTCOME_UNKNOWN
        : !(answer instanceof Response.NotLeader);
  }

  private static RingSqlException noMajority(
      Membership ring, QuorumCall.Result result, boolean open) {
    return (open ? SqlState.OUTCOME_UNKNOWN : SqlState.UNAVAILABLE)
        .error(
            "The change %s: it needs %d of the ring's %d voters to be up and have a leader (%s)",
            open ? "may or may not have been applied" : "was not applied",
            ring.majority(),
            ring.voters().size(),
            result.failures().isEmpty() ? "none was elected in time" : result.faults());
  }
}
