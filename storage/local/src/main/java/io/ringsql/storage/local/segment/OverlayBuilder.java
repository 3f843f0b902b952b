package io.ringsql.storage.local.segment;

import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.vector.EncodedColumn;
import io.ringsql.storage.vector.LongVector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a segment's next overlay, by reading again only what has changed since its last. */
final class OverlayBuilder {
  private static final int MAX_READ_BYTES = 8 << 20;

  private final ColumnarRows base;
  private final Segment segment;
  private final @Nullable Overlay old;
  private final Instant now;
  private final BitSet hidden = new BitSet();
  private final List<Scan.Step> expired = new ArrayList<>();
  private long segmentValidUntil;
  private List<Scan.Step> steps = List.of();
  private final List<ReplicaBatch> batches = new ArrayList<>();

  OverlayBuilder(Segment segment, ColumnarRows base, Instant now) {
    this.segment = segment;
    this.base = base;
    this.old = segment.overlay;
    this.now = now;
    segmentValidUntil = old == null ? base.header().validUntil() : old.segmentValidUntil();
    if (old != null) {
      Arrays.stream(old.hidden()).forEach(hidden::set);
      findExpired(old.rows(), new BitSet(), old.rows().header().validUntil());
    }
    segmentValidUntil = findExpired(base, hidden, segmentValidUntil);
  }

  /** Returns how many of the segment's changes need not be read again. */
  int applied() {
    return old == null ? 0 : old.applied();
  }

  /** Reads what has changed or expired. Returns false if that is too much for an overlay. */
  boolean read(List<Segment.Change> changes, SegmentStorage storage) {
    List<Scan.Step> wanted = new ArrayList<>(expired);
    for (Segment.Change change : changes) {
      wanted.add(new Scan.Step(change.span().intersection(segment.span), change.end() == null));
    }
    steps = union(wanted);
    batches.clear();
    Scan scan = Scan.of(base.table(), steps);
    long rows = expired.size();
    long bytes = 0;
    Bytes position = null;
    do {
      if (rows > maxRows() || bytes > MAX_READ_BYTES) {
        return false;
      }
      ReplicaBatch batch = storage.readRows(scan, position, 2 * maxRows(), /* caches= */ false);
      batches.add(batch);
      position = batch.end();
      // A batch that ends early has its most rows, or a MiB.
      rows += Math.max(1, batch.rows().size());
      bytes += 1 << 20;
    } while (position != null);
    return true;
  }

  /** Lays what was read over the last overlay. Returns null if the result is too large. */
  @Nullable Overlay build(int applied) {
    int[] firstRows = new int[steps.size()];
    BitSet replaced = new BitSet();
    for (int i = 0; i < firstRows.length; i++) {
      firstRows[i] = mark(base, steps.get(i), hidden);
      if (old != null) {
        mark(old.rows(), steps.get(i), replaced);
      }
    }
    Merge merge = new Merge(replaced);
    RowReader reader = new RowReader(base.table(), now);
    int step = 0;
    for (ReplicaBatch batch : batches) {
      for (int row = 0; row < batch.rows().size(); row++) {
        byte[] key = batch.rows().key(row);
        while (!steps.get(step).span().contains(key)) {
          step++;
        }
        merge.copyOldRowsBefore(key);
        if (merge.rows.add(reader, batch, row, key)) {
          merge.places.add(steps.get(step).singleRow() ? firstRows[step] : base.rowsBefore(key));
        }
      }
    }
    merge.copyOldRowsBefore(segment.span.end());
    return Math.max(merge.rows.size(), hidden.cardinality()) > maxRows()
        ? null
        : overlayOf(merge.rows.build(), merge.places.build().toArray(), applied);
  }

  /** The new overlay's rows, among which go those of the old one that were not read again. */
  private final class Merge {
    final RowsBuilder rows = new RowsBuilder(base.table(), 1);
    final IntStream.Builder places = IntStream.builder();
    private final IntConsumer copier = old == null ? row -> {} : rows.copierFrom(old.rows());
    private final BitSet replaced;
    private int next;

    Merge(BitSet replaced) {
      this.replaced = replaced;
    }

    void copyOldRowsBefore(byte[] key) {
      if (old != null) {
        for (int end = old.rows().rowsBefore(key); next < end; next++) {
          if (!replaced.get(next)) {
            copier.accept(next);
            places.add(old.places()[next]);
          }
        }
      }
    }
  }

  private Overlay overlayOf(RowsBuilder.Built built, int[] places, int applied) {
    RowsHeader header = built.header();
    long bytes = header.heapBytes() + built.bytes();
    EncodedColumn[] columns = new EncodedColumn[built.columns().length];
    List<TableColumn> all = new ArrayList<>(base.table().columns());
    all.add(RowsHeader.EXPIRY);
    for (TableColumn column : all) {
      int slot = RowsHeader.slot(column);
      byte[] encoded = built.columns()[slot];
      if (encoded != null) {
        columns[slot] = ColumnarRows.decode(encoded, column, header.size());
        bytes += columns[slot].decodedBytes();
      }
    }
    int[] gone = hidden.stream().toArray();
    return new Overlay(
        new ColumnarRows(base.table(), header, column -> columns[RowsHeader.slot(column)]),
        places,
        gone,
        applied,
        segmentValidUntil,
        bytes + (long) Integer.BYTES * (places.length + gone.length));
  }

  private int maxRows() {
    return 2 * segment.maxChanges();
  }

  /** Notes the rows with a cell that has expired, and returns when one of the others next does. */
  private long findExpired(ColumnarRows rows, BitSet ignored, long validUntil) {
    long millis = now.toEpochMilli();
    if (millis < validUntil) {
      return validUntil;
    }
    LongVector expiries = (LongVector) rows.column(RowsHeader.EXPIRY).decode(null);
    long next = Long.MAX_VALUE;
    for (int row = 0; row < rows.size() && expired.size() <= maxRows(); row++) {
      if (expiries.isNull(row) || ignored.get(row)) {
        continue;
      }
      if (expiries.values()[row] <= millis) {
        expired.add(new Scan.Step(Span.startingWith(rows.key(row)), true));
      } else {
        next = Math.min(next, expiries.values()[row]);
      }
    }
    return next;
  }

  /** Marks the rows that lie in a step, and returns how many come before it. */
  private static int mark(ColumnarRows rows, Scan.Step step, BitSet marks) {
    int first = rows.rowsBefore(step.span().start());
    if (!step.singleRow()) {
      marks.set(first, rows.rowsBefore(step.span().end()));
    } else if (first < rows.size() && step.span().contains(rows.key(first))) {
      marks.set(first);
    }
    return first;
  }

  /** Returns the same keys as steps that are in order and apart. */
  private static List<Scan.Step> union(List<Scan.Step> wanted) {
    wanted.sort(Comparator.comparing(step -> step.span().start(), Keys::compare));
    List<Scan.Step> merged = new ArrayList<>();
    for (Scan.Step step : wanted) {
      Span last = merged.isEmpty() ? null : merged.get(merged.size() - 1).span();
      if (last == null || !last.contains(step.span().start())) {
        merged.add(step);
      } else if (!last.covers(step.span())) {
        merged.set(
            merged.size() - 1, new Scan.Step(new Span(last.start(), step.span().end()), false));
      }
    }
    return merged;
  }
}
