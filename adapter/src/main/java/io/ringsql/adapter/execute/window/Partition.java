package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.spill.SpillFile.Part;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one partition, in the window's order, with one of them current. Positions count from
 * its first row. Peers are rows that tie in that order. Asking about a later row may read more
 * input.
 */
final class Partition {
  private final WindowRows rows;
  private final long start;

  /** How many rows it is known to have. */
  private long known = 1;

  private boolean ended;
  private long position;
  private long peerGroup;
  private long peersStart;
  private long peersEnd;

  Partition(WindowRows rows, long start) {
    this.rows = rows;
    this.start = start;
  }

  /** Returns the number of its first row in the input. */
  long start() {
    return start;
  }

  void advance(boolean startsPeers) {
    position++;
    known = Math.max(known, position + 1);
    if (startsPeers) {
      peerGroup++;
      peersStart = position;
    }
  }

  long position() {
    return position;
  }

  /** Says whether there is a row at a position, which is not negative. */
  boolean has(long other) {
    while (other >= known && !ended) {
      long next = start + known;
      ended = !rows.has(next);
      if (!ended) {
        Part part = rows.partWith(next);
        long[] marks = rows.marks(part);
        int end = (int) (next - part.first());
        while (end < marks.length && marks[end] != WindowRows.STARTS_PARTITION) {
          end++;
        }
        known = part.first() + end - start;
        ended = end < marks.length;
      }
    }
    return other < known;
  }

  /** Returns the nearest position from zero to the partition's size. */
  long clamp(long other) {
    if (other <= 0) {
      return 0;
    }
    return has(other - 1) ? other : known;
  }

  long size() {
    return clamp(Long.MAX_VALUE);
  }

  /** Returns a value of the current row. */
  @Nullable Object value(int column) {
    return value(position, column);
  }

  @Nullable Object value(long other, int column) {
    return rows.value(start + other, column);
  }

  /** Returns a row in which only some columns are filled in. */
  @Nullable Object[] row(long other, int[] columns) {
    @Nullable Object[] row = new Object[rows.width()];
    for (int column : columns) {
      row[column] = value(other, column);
    }
    return row;
  }

  BatchCursor read(PositionRange span) {
    return rows.read(start + span.start(), start + span.end());
  }

  /** Returns how many rows before a position are not null in a column that is counted. */
  long valuesBefore(long other, int column) {
    return other == 0 ? 0 : rows.valuesThrough(start + other - 1, column);
  }

  /** Returns the number of the current group of peers, from zero. */
  long peerGroup() {
    return peerGroup;
  }

  long peersStart() {
    return peersStart;
  }

  /** Returns the position after the last peer. */
  long peersEnd() {
    if (peersEnd <= position) {
      peersEnd = position + 1;
      while (has(peersEnd) && isPeerOfPrevious(peersEnd)) {
        peersEnd++;
      }
    }
    return peersEnd;
  }

  private boolean isPeerOfPrevious(long other) {
    Part part = rows.partWith(start + other);
    return rows.marks(part)[(int) (start + other - part.first())] == WindowRows.PEER;
  }

  /**
   * Returns the first position that passes a test which all later ones pass too, or else the size.
   * It looks in growing steps from {@code near}, and so reads few rows if that is close.
   */
  long search(long near, LongPredicate passes) {
    long low = Math.max(0, rows.firstKept() - start);
    long high = Math.max(near, low);
    long step = 1;
    if (has(high) && !passes.test(high)) {
      do {
        low = high + 1;
        high = clamp(high + step);
        step *= 2;
      } while (has(high) && !passes.test(high));
    } else {
      for (; high - step >= low && passes.test(high - step); step *= 2) {
        high -= step;
      }
      low = Math.max(low, high - step + 1);
    }
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (passes.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
