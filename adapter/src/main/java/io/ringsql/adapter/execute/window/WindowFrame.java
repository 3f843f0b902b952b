package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.physical.WindowSpec.Exclusion;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which rows of a partition a function sees from each row. */
final class WindowFrame {
  private final Bound start;
  private final Bound end;
  private final Exclusion exclusion;
  private final boolean onlyGrows;

  /** Finds the first position of a frame, or the one after its last. */
  @FunctionalInterface
  interface Bound {
    int from(Partition partition, int position);
  }

  WindowFrame(WindowSpec.FrameSpec frame, List<SortKey> order) {
    this.start = bound(frame, false, order);
    this.end = bound(frame, true, order);
    this.exclusion = frame.exclusion();
    this.onlyGrows = frame.onlyGrows();
  }

  private static Bound bound(WindowSpec.FrameSpec frame, boolean isEnd, List<SortKey> order) {
    WindowSpec.Edge edge = isEnd ? frame.end() : frame.start();
    int pastRow = isEnd ? 1 : 0;
    return switch (edge.side()) {
      case FIRST_ROW -> (partition, position) -> 0;
      case LAST_ROW -> (partition, position) -> partition.size();
      case CURRENT_ROW -> {
        Bound ofPeers = isEnd ? Partition::peersEnd : Partition::peersStart;
        yield frame.countsRows() ? (partition, position) -> position + pastRow : ofPeers;
      }
      case PRECEDING, FOLLOWING -> {
        boolean preceding = edge.side() == WindowSpec.Side.PRECEDING;
        yield frame.countsRows()
            ? rowsAway(edge.offsetColumn(), preceding ? -1 : 1, pastRow)
            : new RangeBound(order.get(0), edge.offsetColumn(), preceding, isEnd);
      }
    };
  }

  private static Bound rowsAway(int offsetColumn, int direction, int pastRow) {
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
    return exclusion != Exclusion.NO_OTHERS;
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
    boolean excludesPeers = exclusion != Exclusion.CURRENT_ROW;
    PositionRange before = all.within(0, excludesPeers ? partition.peersStart(position) : position);
    PositionRange after =
        all.within(excludesPeers ? partition.peersEnd(position) : position + 1, all.end());
    return exclusion == Exclusion.TIES
        ? List.of(before, all.within(position, position + 1), after)
        : List.of(before, after);
  }
}
