package io.ringsql.storage.node;

import io.ringsql.storage.Consistency;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.node.conditional.Arbiter;
import io.ringsql.storage.node.consensus.Command;
import io.ringsql.storage.node.consensus.Proposal;
import io.ringsql.storage.node.consensus.Proposer;
import io.ringsql.storage.node.consensus.Voter;
import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.node.replication.Coordinator;
import io.ringsql.storage.node.replication.Replica;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Service;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands each request to the part of the node that answers it. */
final class Router implements Service {
  private static final Logger LOG = LoggerFactory.getLogger(Router.class);

  private final MetadataView view;
  private final Coordinator coordinator;
  private final Replica replica;
  private final Voter voter;
  private final Proposer proposer;
  private final Arbiter arbiter;

  Router(
      MetadataView view,
      Coordinator coordinator,
      Replica replica,
      Voter voter,
      Proposer proposer,
      Arbiter arbiter) {
    this.view = view;
    this.coordinator = coordinator;
    this.replica = replica;
    this.voter = voter;
    this.proposer = proposer;
    this.arbiter = arbiter;
  }

  @Override
  public CompletableFuture<Response> serve(Request request, Deadline deadline) {
    try {
      return route(request, deadline).exceptionally(Router::failure);
    } catch (RuntimeException e) {
      return CompletableFuture.completedFuture(failure(e));
    }
  }

  /** The caller hears of every failure. Those that point to a fault here are logged as well. */
  private static Response failure(Throwable thrown) {
    Response.Failure failure = Response.Failure.of(thrown);
    if (failure.state() == SqlState.INTERNAL || failure.state() == SqlState.IO_ERROR) {
      LOG.error("A request failed", thrown);
    }
    return failure;
  }

  private CompletableFuture<Response> route(Request request, Deadline deadline) {
    if (request instanceof Request.Read read) {
      return coordinator.read(read, deadline);
    }
    if (request instanceof Request.Write write) {
      return coordinator.write(write, deadline);
    }
    if (request instanceof Request.CompareAndSet conditional) {
      return arbiter.compareAndSet(conditional, deadline);
    }
    if (request instanceof Request.FindLeader) {
      return CompletableFuture.completedFuture(
          voter.leadingTerm().isPresent() ? new Response.Done() : new Response.NotLeader());
    }
    if (request instanceof Request.ChangeSchema change) {
      return changeSchema(change, deadline);
    }
    if (request instanceof Request.Announce announce) {
      return view.adopt(announce.metadata()).thenApply(adopted -> new Response.Done());
    }
    if (request instanceof Request.Propose propose) {
      return voter.commit(propose.command()).thenCompose(this::adoptOutcome);
    }
    if (request instanceof Request.SeatVoter seat) {
      return voter.seat(seat.member());
    }
    return replica.serve(request, deadline);
  }

  /** No epoch is given out before some node can describe it to those that are behind. */
  private CompletableFuture<Response> adoptOutcome(Response outcome) {
    return outcome instanceof Response.Described described
        ? view.adopt(described.metadata()).thenApply(adopted -> outcome)
        : CompletableFuture.completedFuture(outcome);
  }

  private CompletableFuture<Response> changeSchema(
      Request.ChangeSchema request, Deadline deadline) {
    if (request.change() instanceof SchemaChange.CreateKeyspace create) {
      check(create.replication());
    }
    int mayMiss = mayMiss(request.change());
    Proposal proposal = new Proposal(request.id(), new Command.ChangeSchema(request.change()));
    return proposer
        .propose(proposal, () -> view.current().membership(), deadline)
        .thenCompose(
            committed ->
                proposer
                    .announce(committed, mayMiss, deadline)
                    .thenApply(announced -> new Response.Described(committed)));
  }

  /**
   * Once a table's rows are gone, too few of its replicas to make a quorum may be unaware of that.
   * Otherwise they would acknowledge a stale client's writes, which no read could find.
   */
  private int mayMiss(SchemaChange change) {
    String name = "";
    if (change instanceof SchemaChange.Truncate truncate) {
      name = truncate.keyspace();
    } else if (change instanceof SchemaChange.DropTable drop) {
      name = drop.keyspace();
    } else if (change instanceof SchemaChange.DropKeyspace drop) {
      name = drop.name();
    }
    Metadata metadata = view.current();
    Keyspace keyspace = metadata.schema().keyspaces().get(name);
    if (keyspace == null) {
      return Integer.MAX_VALUE;
    }
    int replicas =
        Math.min(keyspace.replication().factor(), metadata.membership().members().size());
    return Consistency.QUORUM.required(replicas) - 1;
  }

  private static void check(Replication replication) {
    if (replication instanceof Replication.PerDatacenter spread && spread.factors().size() > 1) {
      throw SqlState.UNSUPPORTED.error(
          "A ring is one data centre, but the replication names %s", spread.factors().keySet());
    }
    if (replication.factor() < 1) {
      throw SqlState.INVALID_DEFINITION.error(
          "The replication factor must be at least 1, not %d", replication.factor());
    }
  }
}
