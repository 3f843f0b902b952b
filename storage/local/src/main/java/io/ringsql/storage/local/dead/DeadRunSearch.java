package io.ringsql.storage.local.dead;

import io.ringsql.storage.local.dead.DeadRows.Found;
import io.ringsql.storage.local.dead.DeadRows.Rows;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.hash.EntryHasher;
import io.ringsql.storage.local.hash.SpanSummary;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.type.Bytes;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds how far the rows are dead from a position of a scan. It passes the runs that are known,
 * reads the rows between them, and has those remembered. It is used once, by one thread.
 */
final class DeadRunSearch {
  private static final int FIRST_BATCH_ROWS = 32;

  /** Fewer rows at the end of a run are left for the next search to read again. */
  private static final int MIN_LAST_ROWS = 16;

  private final DeadRuns known;
  private final Rows rows;
  private final Scan scan;
  private final Instant now;
  private final RowReader atPresent;
  private final RowReader beforeExpiry;
  private final EntryHasher hasher = new EntryHasher();
  private int batchRows = FIRST_BATCH_ROWS;
  private int work;

  /** The dead rows at the start of a batch, and why they ended. */
  private record DeadPrefix(DeadRun run, boolean metLiveRow, boolean endsScan) {}

  DeadRunSearch(DeadRuns known, Rows rows, Scan scan, Instant now) {
    this.known = known;
    this.rows = rows;
    this.scan = scan;
    this.now = now;
    this.atPresent = new RowReader(scan.table(), now);
    this.beforeExpiry = new RowReader(scan.table(), Instant.EPOCH);
  }

  /** Does as {@link DeadRows#search} says. */
  Found from(byte[] position, byte @Nullable [] until, int maxWork) {
    Span whole = scan.stretchAt(Bytes.copyOf(position));
    DeadRun sum = DeadRun.emptyAt(position);
    if (whole == null || !Arrays.equals(scan.entry(whole), position)) {
      return new Found(sum, false, 0);
    }
    Span span = until == null ? whole : scan.before(whole, until);
    // Static cells give a row of their own as a batch leaves their partition, so one must do that.
    Predicate<byte[]> mayEndAt =
        end ->
            scan.compare(end, scan.exit(span)) <= 0
                && !(scan.meetsStatics() && Arrays.equals(end, scan.exit(whole)));
    Predicate<DeadRun> holds = run -> run.holdsFor(scan.table(), now);
    Predicate<DeadRun> usable = holds.and(run -> mayEndAt.test(scan.exit(run.span())));
    while (true) {
      sum = sum.plus(known.follow(scan, scan.exit(sum.span()), usable));
      Span rest = scan.past(span, scan.exit(sum.span()));
      if (rest.isEmpty() || work >= maxWork) {
        return new Found(sum, rest.isEmpty(), work);
      }
      try (DeadRuns.Watch watch = known.watch()) {
        Span gap = known.untilNextPiece(scan, rest);
        boolean isLast = gap.equals(rest);
        DeadPrefix prefix = read(gap, isLast);
        boolean ends = prefix.metLiveRow || (isLast && prefix.endsScan);
        if (!ends || prefix.run.entries() >= MIN_LAST_ROWS) {
          known.learn(prefix.run, watch, holds);
        }
        sum = sum.plus(prefix.run);
        if (ends) {
          return new Found(sum, !prefix.metLiveRow, work);
        }
      }
    }
  }

  /**
   * Reads one batch. The run at the end of a search stops at its last row, since the gap after that
   * is where a queue gets its new rows.
   */
  private DeadPrefix read(Span gap, boolean isLast) {
    ReplicaBatch batch = rows.read(scan.over(gap), batchRows);
    batchRows = Math.min(DeadRuns.PIECE_ENTRIES, 4 * batchRows);
    Deletions deletions = batch.deletions();
    work += batch.rows().size() + deletions.pieces().size();
    byte[] end = scan.entry(gap);
    long entries = 0;
    long high = 0;
    long low = 0;
    long since = Long.MIN_VALUE;
    boolean metLiveRow = false;
    for (StoredRow row : batch.rows()) {
      long deletedAt = deletions.timestampAt(row.key());
      if (beforeExpiry.mayBeLive(row, deletedAt)) {
        metLiveRow = atPresent.mayBeLive(row, deletedAt);
        if (metLiveRow) {
          break;
        }
        since = now.toEpochMilli();
      }
      SpanSummary hash = hasher.of(row);
      high += hash.high();
      low += hash.low();
      entries++;
      end = scan.reversed() ? row.key() : Arrays.copyOf(row.key(), row.key().length + 1);
    }
    Bytes next = batch.end();
    if (!metLiveRow && (next != null || !isLast)) {
      end = next != null ? next.toArray() : scan.exit(gap);
      entries = Math.max(entries, deletions.pieces().size());
    }
    Span span = scan.before(gap, end);
    DeadRun run = new DeadRun(span, entries, high, low, since, scan.table().nextColumnId());
    return new DeadPrefix(run, metLiveRow, next == null);
  }
}
