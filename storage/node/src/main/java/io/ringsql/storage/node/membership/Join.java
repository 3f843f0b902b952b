package io.ringsql.storage.node.membership;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.node.consensus.Command;
import io.ringsql.storage.node.consensus.Proposal;
import io.ringsql.storage.node.consensus.Proposer;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.placement.TokenAllocator;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Poll;
import io.ringsql.storage.ring.transport.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.function.LongSupplier;

/**
 * A new node's way into a ring that holds no rows. It blocks the thread that starts the node.
 *
 * <p>First it commits that a join is under way, from when replicas turn writes back. Then every
 * member must confirm, under that metadata, that it holds no rows. Only then is the node added. A
 * write that got in before makes the join fail, so none is left on a node that no longer owns it.
 */
public final class Join {
  /** How long a join may keep writes paused. After that, any member calls it off. */
  static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private final Transport transport;
  private final Proposer proposer;
  private final LocalData data;
  private final Deadline deadline;
  private volatile Metadata ring;

  public Join(
      Transport transport,
      Proposer proposer,
      LocalData data,
      Metadata ring,
      LongSupplier nanoClock) {
    this.transport = transport;
    this.proposer = proposer;
    this.data = data;
    this.ring = ring;
    this.deadline = Deadline.after(TIMEOUT, nanoClock);
  }

  /** Joins, and returns the new member's identity once it is on disk. */
  public Identity run(Address address, int capacity) {
    // A ring that is bound to refuse is not paused for it.
    checkAdmits(address);
    UUID id = UUID.randomUUID();
    pauseWrites(id);
    Identity identity = new Identity(id, address, ring);
    try {
      checkAdmits(address);
      identity.save(data);
    } catch (RingSqlException refused) {
      commit(new Command.CancelJoin(id));
      throw refused;
    }
    List<Long> tokens = TokenAllocator.allocate(ring.membership().members(), capacity);
    commit(new Command.CompleteJoin(new Member(id, address, tokens)));
    return outcome(identity)
        .orElseThrow(
            () -> SqlState.TIMEOUT.error("The join took too long, and the ring called it off"));
  }

  /** Finds out whether a join that was cut short took effect, and makes sure it cannot later. */
  public Optional<Identity> settle(Identity unsettled) {
    commit(new Command.CancelJoin(unsettled.id()));
    return outcome(unsettled);
  }

  private Optional<Identity> outcome(Identity candidate) {
    Identity now = candidate.with(ring);
    if (now.isMember()) {
      return Optional.of(now.save(data));
    }
    Identity.erase(data);
    return Optional.empty();
  }

  /** Joins take turns. */
  private void pauseWrites(UUID id) {
    commit(new Command.BeginJoin(id));
    while (!id.equals(ring.membership().joining())) {
      if (deadline.hasPassed()) {
        throw SqlState.TIMEOUT.error("Cannot join the ring: other nodes are still joining it");
      }
      proposer.pause().join();
      commit(new Command.BeginJoin(id));
    }
  }

  private void checkAdmits(Address address) {
    if (ring.membership().find(address).isPresent()) {
      throw notThatMember(address);
    }
    List<Address> members = ring.membership().addresses();
    Request check = new Request.CheckEmpty(ring.epoch());
    Deadline soon = deadline.atMost(LONGEST_PAUSE);
    Poll.Result result =
        new Poll(transport, members, check, soon, Response.Done.class::isInstance)
            .survey(members.size())
            .join();
    if (result.refusals().values().stream().anyMatch(Join::holdsRows)) {
      throw SqlState.WRONG_STATE.error(
          "Cannot join the ring: it already holds rows, and a node can only join a ring that holds"
              + " none. Start all nodes before writing, or truncate every table first");
    }
    if (result.answers().size() < members.size()) {
      throw SqlState.UNAVAILABLE.error(
          "Cannot join the ring while a member is down: %s", result.faults());
    }
  }

  /** Returns the refusal of an empty folder under a member's address. */
  public static RingSqlException notThatMember(Address address) {
    return SqlState.WRONG_STATE.error(
        "%s is already a member of a running ring, but this data folder is not that member's. An"
            + " empty node would answer for rows that it does not have. Start it with its own folder",
        address);
  }

  private static boolean holdsRows(Response refusal) {
    return refusal instanceof Response.Failure failure && failure.state() == SqlState.WRONG_STATE;
  }

  private void commit(Command command) {
    try {
      ring = proposer.propose(Proposal.of(command), ring::membership, deadline).join();
    } catch (CompletionException e) {
      RingSqlException cause = RingSqlException.from(e);
      throw cause.state().error(cause, "Cannot join the ring. %s", cause.getMessage());
    }
  }
}
