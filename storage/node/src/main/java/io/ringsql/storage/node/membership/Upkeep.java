package io.ringsql.storage.node.membership;

import static java.util.stream.Collectors.joining;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.node.consensus.Command;
import io.ringsql.storage.node.consensus.Proposal;
import io.ringsql.storage.node.consensus.Proposer;
import io.ringsql.storage.node.consensus.Voter;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a member does unasked, to catch up on changes and finish what a crash left half done. */
public final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
  private static final Duration GLANCE = Duration.ofSeconds(1);
  private static final Duration CHORE_TIMEOUT = Duration.ofSeconds(30);

  private final Address self;
  private final MetadataView view;
  private final Voter voter;
  private final Proposer proposer;
  private final LongSupplier nanoClock;

  // Ticks run one at a time.
  private CompletableFuture<?> chore = CompletableFuture.completedFuture(null);
  private @Nullable UUID joining;
  private long joiningSince;

  public Upkeep(
      Address self, MetadataView view, Voter voter, Proposer proposer, LongSupplier nanoClock) {
    this.self = self;
    this.view = view;
    this.voter = voter;
    this.proposer = proposer;
    this.nanoClock = nanoClock;
  }

  /** Blocks until a returning node knows what the members that are up know. */
  public void catchUp() {
    view.refresh(Deadline.after(GLANCE, nanoClock)).join();
  }

  /** Blocks until the others know of a new member, and it has its vote if it is due one. */
  public void settleIn() {
    Deadline deadline = Deadline.after(CHORE_TIMEOUT, nanoClock);
    proposer
        .announce(view.current(), deadline)
        .thenCompose(announced -> takeSeat(deadline))
        .exceptionally(
            fault -> {
              LOG.warn(
                  "{} has joined, but has no vote yet: {}",
                  self,
                  RingSqlException.from(fault).getMessage());
              return new Response.Done();
            })
        .join();
  }

  /** Called about once a second. It does not block. */
  public void tick() {
    Deadline deadline = Deadline.after(CHORE_TIMEOUT, nanoClock);
    var unused = view.refresh(deadline.atMost(GLANCE));
    UUID abandoned = abandonedJoin();
    if (chore.isDone()) {
      chore = abandoned == null ? takeSeat(deadline) : cancel(abandoned, deadline);
    }
  }

  private @Nullable UUID abandonedJoin() {
    UUID current = membership().joining();
    if (!Objects.equals(current, joining)) {
      joining = current;
      joiningSince = nanoClock.getAsLong();
    }
    return nanoClock.getAsLong() - joiningSince > Join.LONGEST_PAUSE.toNanos() ? current : null;
  }

  private CompletableFuture<Metadata> cancel(UUID join, Deadline deadline) {
    return proposer
        .propose(Proposal.of(new Command.CancelJoin(join)), this::membership, deadline)
        .thenCompose(view::adopt);
  }

  private CompletableFuture<Response> takeSeat(Deadline deadline) {
    return voter.lacksSeat()
        ? proposer.askLeader(new Request.SeatVoter(self), this::membership, deadline)
        : CompletableFuture.completedFuture(new Response.Done());
  }

  private Membership membership() {
    return view.current().membership();
  }
}
