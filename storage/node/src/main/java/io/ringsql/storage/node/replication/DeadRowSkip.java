package io.ringsql.storage.node.replication;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.local.dead.DeadRows;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.type.Bytes;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Moves one page's read past the rows that are dead on this node, as far as enough replicas hold
 * the very same rows and have them dead too.
 *
 * <p>That no replica has a live row there would not be enough. One might lack a row's tombstone
 * along with the row, and a later quorum of it and a third replica could bring that row back.
 *
 * <p>Where the replicas differ, a binary search finds the first place, which ordinary batches then
 * merge and repair. It tries the end of the run first, since that is where a queue is being
 * written.
 */
final class DeadRowSkip {
  private final DigestRead replicas;
  private final DeadRows deadRows;
  private final RowCollector collector;
  private final Scan scan;
  private final Deadline deadline;

  /** Replicas differ somewhere before this position, so nothing is asked until it is reached. */
  private byte @Nullable [] disputedUntil;

  /**
   * The read's position at that time. The difference may lie behind it, where no batch will repair
   * it, so the read must move on before it asks again.
   */
  private @Nullable Bytes disputedAt;

  DeadRowSkip(DigestRead replicas, RowCollector collector, Deadline deadline) {
    this.replicas = replicas;
    this.deadRows = replicas.reader().deadRows();
    this.collector = collector;
    this.scan = collector.scan();
    this.deadline = deadline;
  }

  /** Starts to skip, or returns null if the read should take a batch. */
  @Nullable CompletableFuture<Void> start() {
    DeadRows.Found found = isDisputed() ? null : deadRows.ahead(collector);
    return found == null ? null : compare(found, found.run().span(), 1);
  }

  private boolean isDisputed() {
    Bytes position = collector.position();
    return disputedUntil != null
        && (position == null
            || position.equals(disputedAt)
            || scan.compare(position.toArray(), disputedUntil) < 0);
  }

  /**
   * Compares a run at the start of a span that is still in doubt.
   *
   * @param share where to cut what is then left of that span
   */
  private CompletableFuture<Void> compare(DeadRows.Found found, Span doubtful, double share) {
    Span asked = found.run().span();
    return replicas
        .confirm(found.run(), collector.now(), deadline)
        .thenCompose(
            agreed -> {
              if (agreed) {
                collector.skipTo(scan.exit(asked), found.work());
              }
              Span left = agreed ? scan.past(doubtful, scan.exit(asked)) : asked;
              return left.isEmpty() ? completedFuture(null) : narrow(left, share);
            });
  }

  private CompletableFuture<Void> narrow(Span disputed, double share) {
    disputedUntil = scan.exit(disputed);
    disputedAt = collector.position();
    byte[] cut = deadRows.cut(scan, disputed, share);
    if (cut == null) {
      return completedFuture(null);
    }
    DeadRows.Found found =
        deadRows.search(
            scan, scan.entry(disputed), cut, collector.now(), collector.workLeftInPage());
    // A write may have come meanwhile.
    return found.run().span().isEmpty() ? completedFuture(null) : compare(found, disputed, 0.5);
  }
}
