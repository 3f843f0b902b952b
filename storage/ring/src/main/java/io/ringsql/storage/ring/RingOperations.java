package io.ringsql.storage.ring;

import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** An operator's commands on a ring. The nodes do the work: this class starts it and polls them. */
final class RingOperations implements RingAdmin {
  /** How long a silent node is waited for before its status is given as down. */
  private static final Duration STATUS_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration PAUSE = Duration.ofMillis(100);

  private final RingView ring;

  RingOperations(RingView ring) {
    this.ring = ring;
  }

  @Override
  public List<NodeStatus> nodes(Duration timeout) {
    RingHealth health = askHealth(timeout);
    Metadata metadata = health.metadata();
    Membership membership = metadata.membership();
    return membership.everyone().stream()
        .map(
            member -> {
              Health own = health.up().get(member.address());
              return new NodeStatus(
                  member.address().toString(),
                  own != null,
                  membership.stateOf(member),
                  member.capacity(),
                  metadata.placement().share(member.address()),
                  own);
            })
        .toList();
  }

  @Override
  public List<String> replicas(String keyspace, long token) {
    return ring.metadata().replicas(keyspace, token).nodes().stream()
        .map(Address::toString)
        .toList();
  }

  @Override
  public long repair(Duration timeout, Consumer<String> progress) {
    Consumer<String> news = RingHealth.changesOnly(progress);
    RingHealth health = askHealth(timeout);
    while (true) {
      try {
        return repairHealthy(health, timeout, news);
      } catch (RingSqlException e) {
        // The repair may have been the first to meet a bad block.
        RingHealth later = askHealth(timeout);
        if (later.faulty().size() <= health.faulty().size()) {
          throw e;
        }
        health = later;
      }
    }
  }

  private long repairHealthy(RingHealth health, Duration timeout, Consumer<String> news) {
    List<Address> nodes = new ArrayList<>(health.membership().addresses());
    nodes.removeAll(health.faulty());
    if (nodes.isEmpty()) {
      throw SqlState.UNAVAILABLE.error("No node is fit for a repair. %s", health.faults());
    }
    Request repair = new Request.Repair(UUID.randomUUID(), health.faulty());
    while (true) {
      QuorumCall.Result result =
          RingView.await(
              new QuorumCall(
                      ring.transport(), nodes, repair, ring.deadline(timeout), answer -> true)
                  .gather(nodes.size()));
      if (!result.isMet()) {
        throw SqlState.UNAVAILABLE.error("A repair needs every node to be up: %s", result.faults());
      }
      List<Response.Repairing> parts =
          result.answers().values().stream()
              .map(answer -> answer.as(Response.Repairing.class))
              .toList();
      if (parts.stream().allMatch(Response.Repairing::finished)) {
        return parts.stream().mapToLong(Response.Repairing::repaired).sum();
      }
      news.accept(
          "Repairing: "
              + parts.stream().mapToInt(Response.Repairing::percent).sum() / parts.size()
              + "%");
      pause();
    }
  }

  @Override
  public void decommission(String node, Duration timeout, Consumer<String> progress) {
    RingHealth health = askHealth(timeout);
    Member member = member(health.membership(), node);
    boolean begun = health.membership().stateOf(member) == State.LEAVING;
    if (!begun && health.down().contains(member.address())) {
      throw SqlState.UNAVAILABLE.error(
          "%s is down, so it cannot hand over its rows. Start it, or remove it if it is gone for good",
          member.address());
    } else if (!begun && !health.down().isEmpty()) {
      throw SqlState.UNAVAILABLE.error(
          "Cannot decommission %s while %s is down. Start that node, or remove it if it is gone for good",
          member.address(), health.down().get(0));
    } else if (!begun && !health.faulty().isEmpty()) {
      throw SqlState.UNAVAILABLE.error(
          "Cannot decommission %s while a node's disk has a fault. Mend that, or stop that node and remove it. %s",
          member.address(), health.faults());
    }
    removeMember(member, Request.RemoveMember.Mode.DECOMMISSION, timeout, progress);
  }

  @Override
  public void remove(String node, boolean acceptLoss, Duration timeout, Consumer<String> progress) {
    RingHealth health = askHealth(timeout);
    Member member = member(health.membership(), node);
    if (health.up().containsKey(member.address())) {
      throw SqlState.WRONG_STATE.error(
          "%s is up. Decommission it instead, or stop it first", member.address());
    }
    removeMember(
        member,
        acceptLoss
            ? Request.RemoveMember.Mode.REMOVE_DESPITE_LOSS
            : Request.RemoveMember.Mode.REMOVE,
        timeout,
        progress);
  }

  /** Waits until the ring has no move, or until the deadline. Says whether it has none. */
  boolean awaitSettled(Deadline deadline, Duration timeout) {
    while (ring.metadata().membership().move() != null && !deadline.hasPassed()) {
      pause();
      ring.refresh(ring.deadline(timeout));
    }
    return ring.metadata().membership().move() == null;
  }

  /** Says how far the ring's move is, and which nodes it is waiting for. */
  String describeMove(Duration timeout) {
    return askHealth(timeout).describeMove();
  }

  private void removeMember(
      Member member, Request.RemoveMember.Mode mode, Duration timeout, Consumer<String> progress) {
    Request request = new Request.RemoveMember(UUID.randomUUID(), member.id(), mode);
    QuorumCall.Result result =
        RingView.await(
            ring.askOne(ring.metadata().membership().addresses(), request, ring.deadline(timeout)));
    Response answer = result.answer();
    if (answer == null) {
      throw result.unanswered()
          ? SqlState.OUTCOME_UNKNOWN.error(
              "The change may or may not have begun: %s", result.faults())
          : RingView.noAnswer(result);
    }
    Metadata begun = answer.as(Response.Described.class).metadata();
    ring.adopt(begun);
    Consumer<String> news = RingHealth.changesOnly(progress);
    while (true) {
      RingHealth health = askHealth(timeout);
      Membership membership = health.membership();
      if (!membership.everyone().contains(member)
          && (membership.move() == null || membership.since() > begun.membership().since())) {
        return;
      }
      news.accept(health.describeMove());
      pause();
    }
  }

  private static Member member(Membership membership, String node) {
    return membership
        .find(Address.parse(node))
        .orElseThrow(
            () ->
                SqlState.INVALID_ARGUMENT.error(
                    "%s is not a member. The members are %s", node, membership.addresses()));
  }

  private RingHealth askHealth(Duration timeout) {
    ring.refresh(ring.deadline(timeout));
    Deadline deadline = ring.deadline(timeout).atMost(STATUS_TIMEOUT);
    return RingView.await(RingHealth.ask(ring.transport(), ring.metadata(), deadline));
  }

  private static void pause() {
    LockSupport.parkNanos(PAUSE.toNanos());
    if (Thread.currentThread().isInterrupted()) {
      throw SqlState.CANCELLED.error(
          "Interrupted while waiting for the ring, which goes on by itself");
    }
  }
}
