package io.ringsql.storage.local.replica;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.PackedRows;
import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.vector.RowBatch;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns a scan's batches into pages of result rows. It decides which rows are live, then filters,
 * counts, and selects or aggregates them, so its batches must already be merged across replicas.
 * One page is:
 *
 * <pre>{@code
 * while (collector.wantsBatch()) {
 *   collector.add(data.read(scan, collector.position(), collector.batchRows()));
 * }
 * Page page = collector.takePage();
 * }</pre>
 *
 * <p>More pages follow until it {@link #isDone}. Between pages its whole state is {@link
 * #progress()}, from which another collector, on any node, can go on. Not thread-safe.
 */
public final class RowCollector {
  private static final int MAX_BATCH_ROWS = 5000;
  private static final int MAX_PAGE_BYTES = 1 << 20;

  /** Passing over about this many rows costs as much as asking for another batch. */
  private static final int ROWS_WORTH_SKIPPING = 128;

  private final ReadRequest request;
  private final Scan scan;
  private final Instant now;
  private final Filter filter;
  private final RowReader reader;
  private final Function<TableColumn, @Nullable Object> columnValues;

  private @Nullable Bytes position;
  private boolean done;
  private long returned;

  /** The partition of the last row returned, and how many it has given. */
  private byte[] partition = {};

  private long returnedFromPartition;

  /**
   * The partition of the last live row. One with static cells and no live row gives a row of those
   * alone.
   */
  private byte[] livePartition = {};

  private @Nullable RowReader staticReader;

  private @Nullable Span deadStretch;

  /** The page's rows: those that are in batches already, and then those being gathered. */
  private final List<RowBatch> parts = new ArrayList<>(0);

  private int partRows;
  private PageRows page;
  private long pageBytes;
  private long pageExamined;
  private int pageWork;

  /** Small while partitions go on far past their limit, since only a new batch skips the rest. */
  private int maxBatchRows;

  /**
   * Starts a read, or goes on with one.
   *
   * @param scan the keys of the request's source, or a part of them
   * @param now the time as of which cells have expired
   * @param progress what {@link #progress()} gave for the same request, or null at the start
   */
  public RowCollector(ReadRequest request, Scan scan, Instant now, @Nullable Bytes progress) {
    if (request.pageRows() < 1 || request.pageWork() < 1) {
      throw SqlState.INVALID_ARGUMENT.error("A page must have room for a row");
    }
    this.request = request;
    this.scan = scan;
    this.now = now;
    this.filter = filterOf(request);
    this.reader = new RowReader(request.table(), now);
    this.columnValues = reader::value;
    this.page = PageRows.startFor(request);
    this.maxBatchRows = smallestBatch();
    if (progress != null) {
      Decoder in = new Decoder(progress.toArray());
      position = Bytes.copyOf(in.readBytes());
      returned = in.readVarLong();
      partition = in.readBytes();
      returnedFromPartition = in.readVarLong();
      livePartition = in.readBytes();
      in.expectEnd();
    }
    done = returned >= request.limit() || request.partitionLimit() <= 0;
  }

  public ReadRequest request() {
    return request;
  }

  public Scan scan() {
    return scan;
  }

  public Instant now() {
    return now;
  }

  /** Says whether the current page needs another batch. */
  public boolean wantsBatch() {
    return !done && !isPageFull() && pageWork < maxWork();
  }

  /** Returns the position from which to read the next batch; null is the start of the scan. */
  public @Nullable Bytes position() {
    return position;
  }

  /**
   * Returns how many rows to ask for: just enough at first, and more each time that falls short.
   */
  public int batchRows() {
    int missing = (int) Math.min(rowsLeftInPage(), rowsLeftInLimit());
    int room = Math.min(maxBatchRows, workLeftInPage());
    return Math.min(Math.max(missing, pageWork - pageRows()), room);
  }

  public int rowsLeftInPage() {
    return request.pageRows() - pageRows();
  }

  public long rowsLeftInLimit() {
    return request.limit() - returned;
  }

  public long bytesLeftInPage() {
    return MAX_PAGE_BYTES - pageBytes;
  }

  /** Returns how many more rows the page may examine, which is at least one. */
  public int workLeftInPage() {
    return Math.max(1, maxWork() - pageWork);
  }

  /** Takes as much as the page has room for from the batch that starts at {@link #position()}. */
  public void add(ScanBatch batch) {
    deadStretch = null;
    if (batch instanceof ResultBatch result) {
      addResult(result);
    } else {
      addStored((ReplicaBatch) batch);
    }
  }

  /** Returns {@link Scan#stretchAt} the start of the last batch, if that had no live row. */
  public @Nullable Span deadStretch() {
    return deadStretch;
  }

  /** Moves on to a position, unless it is there already. No row before that may be live. */
  public void skipTo(byte[] reached, int work) {
    deadStretch = null;
    pageWork += work;
    if (position == null || scan.compare(reached, position.toArray()) > 0) {
      advanceTo(reached);
    }
  }

  private void addResult(ResultBatch batch) {
    endPart();
    if (batch.rows().size() > 0) {
      parts.add(batch.rows());
      partRows += batch.rows().size();
    }
    returned += batch.rows().size();
    pageBytes += batch.bytes();
    pageExamined += batch.examined();
    pageWork += batch.work();
    position = batch.end();
    done = position == null || returned >= request.limit();
    // Filling up a page that is half full would copy its vectors, for little gain.
    if (2L * partRows >= request.pageRows() || 2 * pageBytes >= MAX_PAGE_BYTES) {
      pageWork = maxWork();
    }
  }

  private void endPart() {
    if (page.size() > 0) {
      parts.add(page.build());
      partRows += page.size();
      page = PageRows.startFor(request);
    }
  }

  private int pageRows() {
    return partRows + page.size();
  }

  private void addStored(ReplicaBatch batch) {
    pageWork += workOf(batch);
    long examinedBefore = pageExamined;
    PackedRows rows = batch.rows();
    Deletions deletions = batch.deletions();
    Queue<StoredRow> statics = new ArrayDeque<>(batch.statics());
    reader.showStatics(null);
    int passedOver = 0;
    for (int i = 0; i < rows.size(); i++) {
      if (!statics.isEmpty() && !moveToPartition(rows.key(i), statics)) {
        return;
      }
      if (!isPartitionFull() || !Keys.startsWith(rows.key(i), partition)) {
        long deletedAt =
            deletions.isEmpty() ? StoredRow.NOT_DELETED : deletions.timestampAt(rows.key(i));
        if (reader.moveTo(rows, i, deletedAt)) {
          offerLiveRow();
        }
        passedOver = 0;
      } else {
        passedOver++;
      }
      if (returned >= request.limit()) {
        done = true;
        return;
      }
      if (isPageFull() && (i + 1 < rows.size() || !statics.isEmpty())) {
        advanceTo(scan.exit(Span.startingWith(rows.key(i))));
        return;
      }
    }
    maxBatchRows =
        passedOver >= ROWS_WORTH_SKIPPING
            ? smallestBatch()
            : Math.min(MAX_BATCH_ROWS, 2 * maxBatchRows);
    byte[] end = batch.end() == null ? null : batch.end().toArray();
    if (!leavePartitions(end, statics)) {
      return;
    }
    if (end == null) {
      done = true;
    } else {
      deadStretch =
          pageExamined == examinedBefore && passedOver == 0 ? scan.stretchAt(position) : null;
      advanceTo(end);
    }
  }

  /**
   * Has the reader show the static cells of a row's partition. Returns false if the page ends
   * before that row.
   */
  private boolean moveToPartition(byte[] key, Queue<StoredRow> statics) {
    if (!leavePartitions(scan.entry(Span.startingWith(key)), statics)) {
      return false;
    }
    StoredRow next = statics.peek();
    if (next != null
        && Keys.startsWith(key, Keys.partitionOf(next.key()))
        && !reader.showsStatics()) {
      if (staticReader == null) {
        staticReader = new RowReader(request.table(), now);
      }
      staticReader.moveTo(next, StoredRow.NOT_DELETED);
      reader.showStatics(staticReader);
    }
    return true;
  }

  /**
   * Finishes the partitions that end by a position, or all if that is null. Returns false if that
   * has ended the page.
   */
  private boolean leavePartitions(byte @Nullable [] reached, Queue<StoredRow> statics) {
    while (!statics.isEmpty()) {
      Span rows = Span.startingWith(Keys.partitionOf(statics.element().key()));
      byte[] exit = scan.exit(rows);
      if (reached != null && scan.compare(exit, reached) > 0) {
        break;
      }
      StoredRow cells = statics.remove();
      reader.showStatics(null);
      boolean endsHere = position == null || scan.compare(position.toArray(), exit) < 0;
      if (endsHere
          && !Arrays.equals(livePartition, rows.start())
          && scan.coversAll(rows)
          && reader.moveTo(cells, StoredRow.NOT_DELETED)) {
        offerLiveRow();
        done = returned >= request.limit();
        if (done || isPageFull()) {
          advanceTo(exit);
          return false;
        }
      }
    }
    return true;
  }

  /** Returns the rows gathered since the last page. */
  public Page takePage() {
    if (partRows > 0) {
      endPart();
    }
    Page taken = new Page(partRows > 0 ? RowBatch.concat(parts) : page.build(), pageExamined);
    parts.clear();
    partRows = 0;
    page = PageRows.startFor(request);
    pageBytes = 0;
    pageExamined = 0;
    pageWork = 0;
    return taken;
  }

  /** Says whether the scan has ended or the limit is reached, so that no row is left to gather. */
  public boolean isDone() {
    return done;
  }

  /** Returns where the read stands after the page just taken, or null if it is done. */
  public @Nullable Bytes progress() {
    if (done) {
      return null;
    }
    return Bytes.copyOf(
        new Encoder()
            .writeBytes(requireNonNull(position, "No page was taken").toArray())
            .writeVarLong(returned)
            .writeBytes(partition)
            .writeVarLong(returnedFromPartition)
            .writeBytes(livePartition)
            .toArray());
  }

  /** An index gives only candidates, whose merged, live value may be another. */
  private static Filter filterOf(ReadRequest request) {
    if (!(request.source() instanceof Source.Indexed indexed)) {
      return request.filter();
    }
    return new Filter.And(List.of(indexed.filter(request.table()), request.filter()));
  }

  private void offerLiveRow() {
    pageExamined++;
    livePartition = reader.partition();
    if (!filter.matches(columnValues)) {
      return;
    }
    pageBytes += page.add(reader);
    returned++;
    if (!Arrays.equals(partition, reader.partition())) {
      partition = reader.partition();
      returnedFromPartition = 0;
    }
    returnedFromPartition++;
  }

  /** Moves on to a position, or further if the rest of its partition is not wanted. */
  private void advanceTo(byte[] reached) {
    byte[] next = reached;
    if (isPartitionFull()) {
      byte[] exit = scan.exit(Span.startingWith(partition));
      next = scan.compare(exit, reached) > 0 ? exit : reached;
    }
    position = Bytes.copyOf(next);
  }

  /** A batch that was cut short counts for less, unless its scan may have skipped rows. */
  private int workOf(ReplicaBatch batch) {
    int asked = batchRows();
    if (!scan.wantsEveryRow()) {
      return asked;
    }
    int entries = batch.rows().size() + batch.deletions().pieces().size();
    int bySize = batch.rows().totalBytes() / (MAX_PAGE_BYTES / MAX_BATCH_ROWS);
    return Math.min(asked, Math.max(ROWS_WORTH_SKIPPING, Math.max(entries, bySize)));
  }

  /** Leaves room for static cells and a few dead rows, besides those that show a long partition. */
  private int smallestBatch() {
    return request.table().clustering().isEmpty() || request.partitionLimit() >= MAX_BATCH_ROWS
        ? MAX_BATCH_ROWS
        : (int)
            Math.min(
                MAX_BATCH_ROWS, Math.max(0, request.partitionLimit()) + ROWS_WORTH_SKIPPING + 16);
  }

  private int maxWork() {
    return Math.min(request.pageWork(), ReadRequest.DEFAULT_PAGE_WORK);
  }

  private boolean isPartitionFull() {
    return returnedFromPartition >= request.partitionLimit();
  }

  private boolean isPageFull() {
    return pageRows() >= request.pageRows() || pageBytes >= MAX_PAGE_BYTES;
  }
}
