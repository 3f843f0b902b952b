package io.ringsql.storage.node.repair;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.node.consensus.Proposer;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.replication.ReplicaAccess;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repairs the ranges of which this node is the first live replica, on a schedule and on request.
 * Only one repair runs at a time.
 */
public final class Repairs {
  private static final Logger LOG = LoggerFactory.getLogger(Repairs.class);
  private static final String LAST = "repaired";
  private static final String FIRST_START = "started";
  private static final Duration RETRY = Duration.ofMinutes(10);
  private static final int REMEMBERED = 16;

  private record Run(RepairSession session, CompletableFuture<?> done) {}

  private final ReplicaAccess node;
  private final Proposer proposer;
  private final LocalData data;
  private final NodeHost host;
  private final Duration every;
  private final Duration purgeAfter;
  private volatile @Nullable Instant last;

  // Guarded by this.
  private final Map<UUID, Run> asked = new LinkedHashMap<>();
  private CompletableFuture<?> running = CompletableFuture.completedFuture(null);
  private Instant due;

  public Repairs(
      ReplicaAccess node,
      Proposer proposer,
      LocalData data,
      NodeHost host,
      Duration every,
      Duration purgeAfter) {
    this.node = node;
    this.proposer = proposer;
    this.data = data;
    this.host = host;
    this.every = every;
    this.purgeAfter = purgeAfter;
    this.last = stored(LAST).orElse(null);
    this.due =
        stored(LAST)
            .or(() -> stored(FIRST_START))
            .orElseGet(() -> store(FIRST_START, host.clock().instant()))
            .plus(every);
  }

  /** Returns when the last whole repair began. Every write from before then is on all replicas. */
  public @Nullable Instant last() {
    return last;
  }

  public synchronized void tick() {
    if (running.isDone() && !host.clock().instant().isBefore(due) && !isMoving()) {
      var unused =
          start(List.of())
              .done()
              .whenComplete(
                  (done, fault) -> {
                    if (fault != null) {
                      LOG.warn(
                          "A scheduled repair failed, and will be tried again: {}",
                          RingSqlException.from(fault).getMessage());
                    }
                  });
    }
  }

  /**
   * Starts a requested repair, or reports its progress. A repair that was already running does not
   * count, since it may have passed rows that were written before the request.
   */
  public synchronized Response ask(Request.Repair request) {
    UUID id = request.id();
    Run run = asked.get(id);
    if (run == null) {
      if (isMoving()) {
        throw SqlState.WRONG_STATE.error(
            "The ring is moving rows. Repair it when ringsql status shows that this has ended");
      } else if (!running.isDone()) {
        return new Response.Repairing(false, 0, 0);
      }
      run = start(request.without());
      asked.put(id, run);
      if (asked.size() > REMEMBERED) {
        asked.remove(asked.keySet().iterator().next());
      }
    }
    boolean finished = run.done().isDone();
    if (finished) {
      run.done().join();
    }
    return new Response.Repairing(finished, run.session().percent(), run.session().repaired());
  }

  private boolean isMoving() {
    return node.view().current().membership().move() != null;
  }

  private Run start(List<Address> without) {
    Metadata metadata = node.view().current();
    Instant now = host.clock().instant();
    RepairPurger purger =
        new RepairPurger(
            node, proposer, host, metadata.membership().since(), now.minus(purgeAfter));
    // Purge only if all replicas take part, and no move has just begun.
    boolean purges = metadata.membership().move() == null && without.isEmpty();
    RepairSession session =
        new RepairSession(node, host, metadata, replicas -> true, without, purges ? purger : null);
    due = now.plus(Collections.min(List.of(every, RETRY)));
    running =
        session
            .run()
            .thenCompose(equal -> purger.flush())
            .thenCompose(purged -> data.reclaim())
            .thenRunAsync(without.isEmpty() ? () -> finish(now) : () -> {}, host.background());
    return new Run(session, running);
  }

  private void finish(Instant began) {
    last = store(LAST, began);
    synchronized (this) {
      due = host.clock().instant().plus(every);
    }
  }

  private Optional<Instant> stored(String name) {
    return data.metadata(name).map(bytes -> Instant.ofEpochMilli(new Decoder(bytes).readLong()));
  }

  private Instant store(String name, Instant time) {
    data.putMetadata(name, new Encoder().writeLong(time.toEpochMilli()).toArray());
    return time;
  }
}
