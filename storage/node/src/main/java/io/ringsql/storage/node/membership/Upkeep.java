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
import io.ringsql.storage.ring.transport.Transport;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a member does unasked, to catch up on changes and finish what a crash left half done. */
public final class Upkeep {
  /** How often to {@link #tick}. Each tick calls every member, also one that is down. */
  public static final Duration INTERVAL = Duration.ofMillis(200);

  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
  private static final Duration GLANCE = Duration.ofSeconds(1);
  private static final Duration CHORE_TIMEOUT = Duration.ofSeconds(30);
  private static final long TICKS_UNTIL_DOWN = 15;

  private final Address self;
  private final MetadataView view;
  private final Voter voter;
  private final Proposer proposer;
  private final Transport transport;
  private final LongSupplier nanoClock;

  // Ticks run one at a time.
  private CompletableFuture<?> chore = CompletableFuture.completedFuture(null);
  private @Nullable UUID joining;
  private long joiningSince;
  private final Map<Address, Long> ticksAway = new HashMap<>();

  public Upkeep(
      Address self,
      MetadataView view,
      Voter voter,
      Proposer proposer,
      Transport transport,
      LongSupplier nanoClock) {
    this.self = self;
    this.view = view;
    this.voter = voter;
    this.proposer = proposer;
    this.transport = transport;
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
        .announce(view.current(), Integer.MAX_VALUE, deadline)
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

  /** Does whatever is due, without blocking. */
  public void tick() {
    Deadline deadline = Deadline.after(CHORE_TIMEOUT, nanoClock);
    var unused = view.refresh(deadline.atMost(GLANCE));
    membership().addresses().forEach(this::watch);
    UUID abandoned = abandonedJoin();
    if (chore.isDone()) {
      chore = abandoned == null ? takeSeat(deadline) : cancel(abandoned, deadline);
    }
  }

  /** Logs one line when a member has been away for a while, and one when it is back. */
  private void watch(Address member) {
    if (!transport.isUp(member)) {
      if (ticksAway.merge(member, 1L, Long::sum) == TICKS_UNTIL_DOWN) {
        LOG.warn("{} cannot reach {}", self, member);
      }
    } else if (Objects.requireNonNullElse(ticksAway.remove(member), 0L) >= TICKS_UNTIL_DOWN) {
      LOG.warn("{} reaches {} again", self, member);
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
