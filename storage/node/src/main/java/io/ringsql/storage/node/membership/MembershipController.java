package io.ringsql.storage.node.membership;

import io.ringsql.storage.node.consensus.Consensus;
import io.ringsql.storage.node.consensus.MetadataCommand;
import io.ringsql.storage.node.consensus.Proposal;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.transport.Transport;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The Raft leader's periodic work on the membership: it adds and removes voters, ends moves that
 * all nodes have finished, and hands over the leadership if its own disk has a fault.
 */
public final class MembershipController {
  private final Address self;
  private final MetadataView view;
  private final Consensus consensus;
  private final Transport transport;
  private final Predicate<Address> faulty;
  private CompletableFuture<?> maintenance = CompletableFuture.completedFuture(null);

  public MembershipController(
      Address self,
      MetadataView view,
      Consensus consensus,
      Transport transport,
      Predicate<Address> faulty) {
    this.faulty = faulty;
    this.self = self;
    this.view = view;
    this.consensus = consensus;
    this.transport = transport;
  }

  /**
   * Starts whatever is due. What fails is tried again by a later tick, here or on the next leader.
   */
  public void tick() {
    OptionalLong term = consensus.leadingTerm();
    if (!maintenance.isDone() || term.isEmpty()) {
      return;
    }
    Membership membership = view.current().membership();
    // A leaving node stays a voter until the rows have moved. Otherwise the death of another node
    // could leave no majority.
    List<Address> due =
        membership.unfinished().isEmpty() ? membership.targetVoters() : membership.voters();
    Set<Address> currentVoters = consensus.currentVoters();
    Optional<Address> successor =
        faulty.test(self)
            ? due.stream()
                .filter(
                    node ->
                        currentVoters.contains(node)
                            && transport.isUp(node)
                            && !faulty.test(node)
                            && membership.targetVoters().contains(node))
                .findFirst()
            : Optional.empty();
    if (successor.isPresent()) {
      maintenance = consensus.handOver(successor.get());
    } else if (!due.containsAll(currentVoters)) {
      maintenance = removeVoters(due, currentVoters);
    } else if (membership.move() != null && membership.unfinished().isEmpty()) {
      maintenance =
          consensus.commit(Proposal.of(new MetadataCommand.EndMove(membership.since())).encode());
    } else {
      due.stream()
          .filter(membership.targetVoters()::contains)
          .filter(node -> !currentVoters.contains(node) && transport.isUp(node))
          .findFirst()
          .ifPresent(
              node ->
                  maintenance =
                      consensus.setVoters(
                          Stream.concat(currentVoters.stream(), Stream.of(node)).toList()));
    }
  }

  /**
   * Removes the voters that are not due, unless no majority of the rest is up. Such a group could
   * never be changed again.
   */
  private CompletableFuture<?> removeVoters(List<Address> due, Set<Address> currentVoters) {
    List<Address> rest = due.stream().filter(currentVoters::contains).toList();
    if (rest.isEmpty()) {
      return consensus.setVoters(
          Stream.concat(currentVoters.stream(), Stream.of(due.get(0))).toList());
    }
    List<Address> up =
        rest.stream().filter(node -> node.equals(self) || transport.isUp(node)).toList();
    if (2 * up.size() <= rest.size()) {
      return maintenance;
    }
    return rest.contains(self) ? consensus.setVoters(rest) : consensus.handOver(up.get(0));
  }
}
