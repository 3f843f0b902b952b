package io.ringsql.storage.local.segment;

import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.ResultBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.ScanBatch;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a collector from this machine's data alone: from segments where they can answer, and from
 * rows elsewhere. Positions are the same either way. A long read without a limit builds the
 * segments that it lacks, in place of reading their rows only for itself. Not thread-safe.
 *
 * <pre>{@code
 * while (collector.wantsBatch()) {
 *   collector.add(read.read(null));
 * }
 * }</pre>
 */
public final class LocalRead {
  /** After so many builds were refused or came to nothing, a read leaves the rest to others. */
  private static final int MAX_FAILED_BUILDS = 3;

  private final Segments segments;
  private final RowCollector collector;
  private final ReadRequest request;
  private final boolean ofTokens;
  private int failuresLeft;

  // Made when first needed, which for a short read is never.
  private @Nullable Boolean answerable;
  private @Nullable SegmentScan segmentScan;

  LocalRead(Segments segments, RowCollector collector) {
    this.segments = segments;
    this.collector = collector;
    this.request = collector.request();
    this.ofTokens = request.source() instanceof Source.TokenRanges;
    this.failuresLeft = request.limit() == ReadRequest.UNLIMITED ? MAX_FAILED_BUILDS : 0;
  }

  /**
   * Returns the collector's next batch, which shows every write that could be read before this
   * call. It blocks on the disk.
   *
   * @param until a position not to pass, or null for the scan's end
   */
  public ScanBatch read(byte @Nullable [] until) {
    segments.noteUse();
    List<Scan.Step> steps = collector.scan().stepsFrom(collector.position());
    if (steps.isEmpty() || steps.get(0).singleRow() || request.reversed() || !segments.isOn()) {
      return readRows(until);
    }
    Bytes position = collector.position();
    Span span =
        position == null ? steps.get(0).span() : steps.get(0).span().from(position.toArray());
    span = until == null ? span : span.until(until);
    if (span.isEmpty()) {
      return readRows(until);
    }
    ResultBatch result = readSegment(span);
    if (result != null) {
      return result;
    }
    ReplicaBatch rows = null;
    if (failuresLeft > 0 && !segments.covers(span.start())) {
      // Unless it goes on from a segment, the first rows show whether the read is long.
      rows = segments.continuesSegment(span.start(), ofTokens) ? null : readRows(until);
      if ((rows == null || isLong(rows, span)) && isAnswerable()) {
        failuresLeft -= build(span.start()) ? 0 : 1;
        result = readSegment(span);
      }
    }
    return result != null ? result : rows != null ? rows : readRows(until);
  }

  private ReplicaBatch readRows(byte @Nullable [] until) {
    Scan scan = collector.scan();
    ReplicaBatch batch =
        segments.readRows(
            until == null ? scan : scan.until(until), collector.position(), collector.batchRows());
    if (until == null || batch.end() != null) {
      return batch;
    }
    Bytes end = Bytes.copyOf(until);
    return scan.stepsFrom(end).isEmpty() ? batch : batch.endingAt(end);
  }

  private @Nullable ResultBatch readSegment(Span span) {
    Segment segment = segments.at(span.start());
    if (segment == null || !isWorthLoading(segment, span) || !isAnswerable()) {
      return null;
    }
    if (segmentScan == null) {
      segmentScan = new SegmentScan(collector);
    }
    try {
      SegmentView view = segments.view(segment, request.table(), collector.now());
      return view == null ? null : segmentScan.read(view, span.until(segment.span.end()));
    } catch (Segments.ColumnGoneException e) {
      return null;
    }
  }

  /** A few rows are read sooner from the rows than a segment's columns are loaded. */
  private boolean isWorthLoading(Segment segment, Span span) {
    RowsHeader header = segment.header();
    boolean wantsFew = collector.position() == null && request.limit() < 2L * header.keyStep();
    return !wantsFew
        && (ofTokens
            || span.covers(segment.span)
            || header.keysBelow(span.end()) - header.keysBelow(span.start()) >= 2);
  }

  private boolean isLong(ReplicaBatch batch, Span span) {
    SegmentPolicy policy = segments.policy();
    int rows = Math.max(1, ofTokens ? policy.minScanRows() : policy.minPartitionRows());
    return batch.rows().size() >= rows && (ofTokens || span.contains(batch.rows().key(rows - 1)));
  }

  private boolean isAnswerable() {
    if (answerable == null) {
      answerable = SegmentScan.canAnswer(request);
    }
    return answerable;
  }

  /** Says whether there is now a segment at a position. */
  private boolean build(byte[] start) {
    Table table = request.table();
    Span whole = ofTokens ? Keys.table(table.id()) : Span.startingWith(Keys.partitionOf(start));
    if (request.source() instanceof Source.TokenRanges tokens
        && !tokens.slices().equals(List.of(Slice.ALL))
        && segments.policy().background()) {
      // The slices may have a tiny share of the rows, so this read does not wait for the rest.
      segments.buildWhenIdle(whole);
      return false;
    }
    return segments.buildAt(table, whole.from(start), collector.now());
  }
}
