package io.ringsql.storage.local.segment;

import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.replica.ResultBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.segment.SegmentView.Selection;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.StoreAggregate;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers one read from segments, a part of one at a time. Each part is as large as the page is
 * likely to have room for. Not thread-safe.
 */
final class SegmentScan {
  /** So few rows are grouped even if that does not halve them. */
  private static final int ALWAYS_GROUPED_ROWS = 512;

  /** After rows did not group well, so many parts are passed on before it is tried again. */
  private static final int PARTS_UNGROUPED = 16;

  /** A row outside the slices is not examined, and counts for this fraction of the work. */
  private static final int SKIPPED_FOR_WORK = 16;

  private final RowCollector collector;
  private final List<Selector> selectors;
  private final boolean aggregates;
  private final List<TableColumn> needed;
  private final @Nullable ColumnFilter slices;
  private final ColumnFilter filter;
  private int partsUngrouped;

  /** The share of the last part's rows that passed. */
  private double passRate = 1;

  /** The rows of a span: how many there are, how many lie in the slices, and those that pass. */
  private record Part(Span span, int rows, int examined, Selection passing) {}

  SegmentScan(RowCollector collector) {
    ReadRequest request = collector.request();
    this.collector = collector;
    this.selectors = request.selectors();
    this.aggregates = request.aggregates();
    this.filter = ColumnFilter.of(request);
    this.needed = columnsOf(request).toList();
    this.slices =
        request.source() instanceof Source.TokenRanges tokens
                && !tokens.slices().equals(List.of(Slice.ALL))
            ? ColumnFilter.of(request.table(), tokens.slices())
            : null;
  }

  /** Says whether segments can give all that a read asks for, in its order. */
  static boolean canAnswer(ReadRequest request) {
    if (request.reversed()
        || request.partitionLimit() != ReadRequest.UNLIMITED
        || request.source() instanceof Source.Indexed
        || !Segments.canCover(request.table())) {
      return false;
    }
    for (Selector selector : request.selectors()) {
      if (selector.kind() instanceof StoreAggregate aggregate
          ? !aggregate.accepts(selector.column().type())
          : selector.kind() != Selector.Aspect.VALUE) {
        return false;
      }
    }
    return columnsOf(request).allMatch(ColumnBuilder::canHold);
  }

  private static Stream<TableColumn> columnsOf(ReadRequest request) {
    return Stream.concat(
        request.selectors().stream()
            .filter(selector -> selector.kind() != StoreAggregate.ROWS)
            .map(Selector::column),
        request.filter().columns());
  }

  /** Reads from the start of a span of a segment. Returns null if that lacks a column. */
  @Nullable ResultBatch read(SegmentView view, Span span) {
    long rowBytes = 1;
    for (TableColumn column : needed) {
      if (!view.holds(column)) {
        return null;
      }
    }
    for (Selector selector : selectors) {
      boolean counts =
          selector.kind() == StoreAggregate.ROWS || selector.kind() == StoreAggregate.COUNT;
      rowBytes += counts ? Long.BYTES : view.valueBytes(selector.column());
    }
    long pageRoom = Math.min(collector.rowsLeftInPage(), collector.bytesLeftInPage() / rowBytes);
    int room = (int) Math.max(1, Math.min(pageRoom, collector.rowsLeftInLimit()));
    int work = collector.workLeftInPage();
    boolean groups = aggregates && partsUngrouped-- <= 0;

    int likelyRows = groups ? work : (int) Math.min(work, room / passRate);
    Part part = select(view, view.firstPart(span, likelyRows), work);
    int passed = part.passing.size();
    passRate = Math.min(1, (1.1 * passed + 1) / (part.rows + 1));
    RowBatch rows = passed == 0 ? RowBatch.EMPTY : groups ? group(view, part.passing, room) : null;
    if (rows == null) {
      partsUngrouped = groups ? PARTS_UNGROUPED : partsUngrouped;
      // Rows after the last one that a limit lets through are not examined.
      if (passed > room || passed == collector.rowsLeftInLimit()) {
        part = cut(view, part, room);
      }
      rows = decode(view, part.passing);
    }
    Bytes end = Bytes.copyOf(part.span.end());
    return new ResultBatch(
        rows,
        part.examined,
        Math.max(1, part.examined + (part.rows - part.examined) / SKIPPED_FOR_WORK),
        rows.size() * rowBytes,
        collector.scan().stepsFrom(end).isEmpty() ? null : end);
  }

  private Part select(SegmentView view, Span span, int maxRows) {
    Selection rows = view.rowsIn(span);
    Span covered = span;
    if (rows.size() > maxRows) {
      rows = view.first(rows, maxRows);
      covered = span.until(view.positionAfter(rows));
    }
    Selection examined = inSlices(view, rows);
    return new Part(covered, rows.size(), examined.size(), view.passing(filter, examined));
  }

  /** Ends a part with one of its passing rows. */
  private Part cut(SegmentView view, Part part, int count) {
    Selection kept = view.first(part.passing, count);
    Span span = part.span.until(view.positionAfter(kept));
    Selection rows = view.rowsIn(span);
    return new Part(span, rows.size(), inSlices(view, rows).size(), kept);
  }

  private Selection inSlices(SegmentView view, Selection rows) {
    return slices == null ? rows : view.passing(slices, rows);
  }

  /** Returns a row for each group, or null if they are too many to fit or to gain by. */
  private @Nullable RowBatch group(SegmentView view, Selection rows, int room) {
    Function<TableColumn, ColumnVector> values = view.decoder(rows);
    List<ColumnVector> keys = new ArrayList<>();
    for (Selector selector : selectors) {
      if (!selector.isAggregate()) {
        keys.add(values.apply(selector.column()));
      }
    }
    int worthwhile = Math.max(rows.size() / 2, Math.min(rows.size(), ALWAYS_GROUPED_ROWS));
    Grouping grouping = Grouping.of(rows.size(), keys, Math.min(room, worthwhile));
    if (grouping == null) {
      return null;
    }
    ColumnVector[] columns = new ColumnVector[selectors.size()];
    for (int i = 0; i < columns.length; i++) {
      Selector selector = selectors.get(i);
      TableColumn column = selector.column();
      if (selector.kind() instanceof StoreAggregate aggregate) {
        columns[i] =
            switch (aggregate) {
              case ROWS, COUNT -> VectorAggregates.count(grouping, counted(view, selector, values));
              case SUM -> VectorAggregates.sum(grouping, values.apply(column));
              case MIN ->
                  VectorAggregates.extreme(grouping, values.apply(column), column.type(), -1);
              case MAX ->
                  VectorAggregates.extreme(grouping, values.apply(column), column.type(), 1);
            };
      } else {
        columns[i] = values.apply(column).select(grouping.firsts());
      }
    }
    return RowBatch.of(grouping.count(), columns);
  }

  /** Returns a row for each one given. In a read of aggregates, each is a group of its own. */
  private RowBatch decode(SegmentView view, Selection rows) {
    Function<TableColumn, ColumnVector> values = view.decoder(rows);
    ColumnVector[] columns = new ColumnVector[selectors.size()];
    for (int i = 0; i < columns.length; i++) {
      Selector selector = selectors.get(i);
      if (selector.kind() == StoreAggregate.ROWS || selector.kind() == StoreAggregate.COUNT) {
        columns[i] = VectorAggregates.countEach(rows.size(), counted(view, selector, values));
      } else if (selector.kind() == StoreAggregate.SUM) {
        columns[i] = VectorAggregates.sumEach(values.apply(selector.column()));
      } else {
        columns[i] = values.apply(selector.column());
      }
    }
    return RowBatch.of(rows.size(), columns);
  }

  /** Returns the values whose nulls a count leaves out, or null if every row counts. */
  private static @Nullable ColumnVector counted(
      SegmentView view, Selector count, Function<TableColumn, ColumnVector> values) {
    return count.kind() == StoreAggregate.COUNT && view.hasNulls(count.column())
        ? values.apply(count.column())
        : null;
  }
}
