package io.ringsql.adapter.execute.window;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.jspecify.annotations.Nullable;

/** Says which rows of a partition a function sees from each row. */
final class WindowFrame {
  private final Bound start;
  private final Bound end;
  private final RexWindowExclusion exclusion;
  private final boolean onlyGrows;

  /** Finds the first position of a frame, or the one after its last. */
  @FunctionalInterface
  interface Bound {
    int from(Partition partition, int position);
  }

  WindowFrame(RexWindow window, Columns columns) {
    this.start = bound(window, window.getLowerBound(), false, columns);
    this.end = bound(window, window.getUpperBound(), true, columns);
    this.exclusion = window.getExclude();
    RexNode endOffset = window.getUpperBound().getOffset();
    this.onlyGrows =
        window.getLowerBound().isUnbounded()
            && !excludesRows()
            && (endOffset == null || !RexUtil.containsInputRef(endOffset));
  }

  private static Bound bound(
      RexWindow window, RexWindowBound bound, boolean isEnd, Columns columns) {
    if (bound.isUnbounded()) {
      return bound.isPreceding()
          ? (partition, position) -> 0
          : (partition, position) -> partition.size();
    }
    int pastRow = isEnd ? 1 : 0;
    if (bound.isCurrentRow()) {
      if (window.isRows()) {
        return (partition, position) -> position + pastRow;
      }
      return isEnd ? Partition::peersEnd : Partition::peersStart;
    }
    int offsetColumn = columns.of(requireNonNull(bound.getOffset()));
    if (!window.isRows()) {
      RelFieldCollation key = WindowGroup.collation(window.orderKeys.get(0), columns);
      return new RangeBound(key, offsetColumn, bound.isPreceding(), isEnd);
    }
    int direction = bound.isPreceding() ? -1 : 1;
    return (partition, position) -> {
      long rows = Counts.of(checkOffset(partition.row(position)[offsetColumn]));
      return (int) Math.max(0, Math.min(partition.size(), position + direction * rows + pastRow));
    };
  }

  static Object checkOffset(@Nullable Object offset) {
    if (offset == null
        || (offset instanceof Number number && !(number.doubleValue() >= 0))
        || (offset instanceof Interval interval && interval.length().isNegative())) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The offset of a window frame must be zero or more, not %s", ValueText.excerpt(offset));
    }
    return offset;
  }

  boolean excludesRows() {
    return exclusion != RexWindowExclusion.EXCLUDE_NO_OTHER;
  }

  /** Says whether each row's frame starts at the partition's start, and has no holes. */
  boolean onlyGrows() {
    return onlyGrows;
  }

  /** Returns the frame in order: as one span, or as several if it excludes rows. */
  List<PositionRange> spans(Partition partition, int position) {
    PositionRange all =
        new PositionRange(0, partition.size())
            .within(start.from(partition, position), end.from(partition, position));
    if (!excludesRows()) {
      return List.of(all);
    }
    boolean excludesPeers = exclusion != RexWindowExclusion.EXCLUDE_CURRENT_ROW;
    PositionRange before = all.within(0, excludesPeers ? partition.peersStart(position) : position);
    PositionRange after =
        all.within(excludesPeers ? partition.peersEnd(position) : position + 1, all.end());
    return exclusion == RexWindowExclusion.EXCLUDE_TIES
        ? List.of(before, all.within(position, position + 1), after)
        : List.of(before, after);
  }
}
