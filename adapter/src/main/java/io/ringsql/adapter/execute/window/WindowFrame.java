package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.physical.WindowSpec.Exclusion;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.time.ZoneId;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says which rows of a partition a function sees from each row. */
final class WindowFrame {
  private final Bound start;
  private final Bound end;
  private final Exclusion exclusion;
  private final boolean onlyGrows;
  private final boolean fixedOffsets;

  /** Finds the first position of a frame, or the one after its last. */
  @FunctionalInterface
  interface Bound {
    /** {@code previous} is what it gave for the row before. */
    long from(Partition partition, long previous, ZoneId zone);

    /** Says whether it never moves back, if all rows have the current one's offset. */
    default boolean neverRetreats(Partition partition, ZoneId zone) {
      return true;
    }
  }

  WindowFrame(WindowSpec.FrameSpec frame, List<SortKey> order, IntPredicate isFixed) {
    this.start = bound(frame, false, order);
    this.end = bound(frame, true, order);
    this.exclusion = frame.exclusion();
    this.onlyGrows = frame.onlyGrows();
    this.fixedOffsets =
        IntStream.of(frame.start().offsetColumn(), frame.end().offsetColumn())
            .allMatch(column -> column < 0 || isFixed.test(column));
  }

  private static Bound bound(WindowSpec.FrameSpec frame, boolean isEnd, List<SortKey> order) {
    WindowSpec.Edge edge = isEnd ? frame.end() : frame.start();
    int pastRow = isEnd ? 1 : 0;
    return switch (edge.side()) {
      case FIRST_ROW -> (partition, previous, zone) -> 0;
      case LAST_ROW -> (partition, previous, zone) -> partition.size();
      case CURRENT_ROW -> {
        Bound ofPeers =
            (partition, previous, zone) -> isEnd ? partition.peersEnd() : partition.peersStart();
        yield frame.countsRows()
            ? (partition, previous, zone) -> partition.position() + pastRow
            : ofPeers;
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
    return (partition, previous, zone) -> {
      long rows = Counts.of(checkOffset(partition.value(offsetColumn)));
      return partition.clamp(partition.position() + direction * rows + pastRow);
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

  Moving over(Partition partition, ZoneId zone) {
    return new Moving(partition, zone);
  }

  /** The frame of a partition's current row. */
  final class Moving {
    private final Partition partition;
    private final ZoneId zone;
    private final boolean neverRetreats;
    private long from;
    private long to;

    private Moving(Partition partition, ZoneId zone) {
      this.partition = partition;
      this.zone = zone;
      this.neverRetreats =
          fixedOffsets
              && start.neverRetreats(partition, zone)
              && end.neverRetreats(partition, zone);
    }

    /** Says whether neither end ever moves back. */
    boolean neverRetreats() {
      return neverRetreats;
    }

    /** Returns the frame in order: as one span, or as several if it excludes rows. */
    List<PositionRange> spans() {
      from = start.from(partition, from, zone);
      to = end.from(partition, to, zone);
      PositionRange all = new PositionRange(from, Math.max(from, to));
      if (!excludesRows()) {
        return List.of(all);
      }
      long position = partition.position();
      boolean excludesPeers = exclusion != Exclusion.CURRENT_ROW;
      PositionRange before = all.within(0, excludesPeers ? partition.peersStart() : position);
      PositionRange after =
          all.within(excludesPeers ? partition.peersEnd() : position + 1, all.end());
      return exclusion == Exclusion.TIES
          ? List.of(before, all.within(position, position + 1), after)
          : List.of(before, after);
    }

    /** Returns the position just before all later frames, or with {@code onlyEnds}, their ends. */
    long firstNeeded(boolean onlyEnds) {
      return neverRetreats ? Math.max(0, Math.min(onlyEnds ? to : from, to) - 1) : 0;
    }
  }
}
