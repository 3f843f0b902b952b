package io.ringsql.storage.node.repair;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.ring.metadata.Membership;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this node's span hashes true, in the background. After each change of membership, it has
 * spans end at the ring's tokens, and fills those that lack rows.
 *
 * <p>It also reads all rows on a schedule, and checks them against their hashes. Repairs and scans
 * can go without reading them, so nothing else would find that a block on the disk has gone bad.
 */
public final class Scrubber {
  private static final Logger LOG = LoggerFactory.getLogger(Scrubber.class);
  private static final String LAST = "scrubbed";

  private final LocalData data;
  private final MetadataView view;
  private final NodeHost host;
  private final Duration every;

  /** Used only by {@link #tick}, which runs one at a time. */
  private CompletableFuture<?> work = CompletableFuture.completedFuture(null);

  private volatile long filledSince;
  private volatile @Nullable Instant last;
  private volatile boolean failing;

  public Scrubber(LocalData data, MetadataView view, NodeHost host, Duration every) {
    this.data = data;
    this.view = view;
    this.host = host;
    this.every = every;
    this.last =
        data.metadata(LAST)
            .map(bytes -> Instant.ofEpochMilli(new Decoder(bytes).readLong()))
            .orElse(null);
  }

  /** Starts whatever is due. A scrub takes one step for each tick, which paces it. */
  public void tick() {
    if (!work.isDone()) {
      return;
    }
    Membership membership = view.current().membership();
    if (filledSince != membership.since()) {
      CompletableFuture<Void> filled = new CompletableFuture<>();
      work = filled.whenComplete((done, fault) -> note(fault));
      fill(membership, filled);
    } else if (isScrubDue()) {
      work =
          CompletableFuture.runAsync(this::scrubSome, host.background())
              .whenComplete((done, fault) -> note(fault));
    }
  }

  /** Each step is a task of its own, so that other work in the background gets its turn. */
  private void fill(Membership membership, CompletableFuture<Void> filled) {
    var unused =
        CompletableFuture.supplyAsync(() -> fillSome(membership), host.background())
            .whenComplete(
                (more, fault) -> {
                  if (fault != null) {
                    filled.completeExceptionally(fault);
                  } else if (more) {
                    fill(view.current().membership(), filled);
                  } else {
                    filledSince = membership.since();
                    filled.complete(null);
                  }
                });
  }

  private boolean fillSome(Membership membership) {
    data.hashes()
        .cutAt(membership.everyone().stream().flatMap(member -> member.tokens().stream()).toList());
    return data.hashes().fillSome();
  }

  /** A clock that was once far ahead must not put the next scrub off. */
  private boolean isScrubDue() {
    Instant ended = last;
    return ended == null
        || Duration.between(ended, host.clock().instant()).abs().compareTo(every) >= 0;
  }

  private void scrubSome() {
    // The first fill has just read all rows.
    if (last == null || !data.hashes().scrubSome()) {
      Instant now = host.clock().instant();
      data.putMetadata(LAST, new Encoder().writeLong(now.toEpochMilli()).toArray());
      last = now;
    }
  }

  private void note(@Nullable Throwable fault) {
    if (fault != null
        && !failing
        && RingSqlException.from(fault).state() != SqlState.CONNECTION_CLOSED) {
      LOG.warn("Could not check the rows against their hashes, and will keep trying", fault);
    }
    failing = fault != null;
  }
}
