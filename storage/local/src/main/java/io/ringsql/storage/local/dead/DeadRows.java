package io.ringsql.storage.local.dead;

import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Lets reads pass over deleted and expired rows, which stay stored until a purge. Without it, each
 * read of a queue's head would step over all the rows that the queue has ever had. Thread-safe.
 *
 * <p>A search runs between a read's batches, and changes none of them. What it finds is true of
 * this replica alone.
 */
public final class DeadRows {
  /** A batch reads fewer entries sooner than other replicas can be asked about them. */
  private static final int MIN_ENTRIES = 16;

  /** Reads a batch from the start of a scan. */
  public interface Rows {
    ReplicaBatch read(Scan scan, int maxRows);
  }

  /**
   * What a search found.
   *
   * @param run starts where the search did, and may be empty
   * @param reachedLimit whether no row lies between the run and where the search had to end
   * @param work how many rows and range tombstones were read
   */
  public record Found(DeadRun run, boolean reachedLimit, int work) {}

  private final DeadRuns known;
  private final Rows rows;

  public DeadRows(DeadRuns known, Rows rows) {
    this.known = known;
    this.rows = rows;
  }

  /** Moves a collector that needs no other replica past dead rows, and says whether it did. */
  public boolean skip(RowCollector collector) {
    Found found = ahead(collector);
    if (found != null) {
      collector.skipTo(collector.scan().exit(found.run.span()), found.work);
    }
    return found != null;
  }

  /**
   * Returns dead rows that reach past a collector's position, or null. It reads, and so may block,
   * only if the last batch had no live row, or a known run comes next.
   */
  public @Nullable Found ahead(RowCollector collector) {
    Scan scan = collector.scan();
    Span next = scan.stretchAt(collector.position());
    if (next == null) {
      return null;
    }
    byte[] position = scan.entry(next);
    // Going back over the dead batch makes the run start where the next such read will.
    Span dead = collector.deadStretch();
    if (dead == null && !known.liesAt(scan, position)) {
      return null;
    }
    byte[] from =
        dead != null && Arrays.equals(scan.exit(dead), scan.exit(next))
            ? scan.entry(dead)
            : position;
    Found found = search(scan, from, null, collector.now(), collector.workLeftInPage());
    boolean gains =
        found.run.entries() >= MIN_ENTRIES
            && scan.compare(scan.exit(found.run.span()), position) > 0;
    return gains ? found : null;
  }

  /**
   * Finds how far the rows are dead from a position, within {@link Scan#stretchAt} that.
   *
   * @param until a position not to pass, or null
   * @param maxWork about the most rows and range tombstones to read
   */
  public Found search(Scan scan, byte[] from, byte @Nullable [] until, Instant now, int maxWork) {
    return new DeadRunSearch(known, rows, scan, now).from(from, until, maxWork);
  }

  /**
   * Returns a position within a span up to which a search needs to read nothing, or null.
   *
   * @param share how far through the span it should lie, as the scan goes: above 0, and up to 1
   */
  public byte @Nullable [] cut(Scan scan, Span span, double share) {
    return known.cut(scan, span, share);
  }
}
