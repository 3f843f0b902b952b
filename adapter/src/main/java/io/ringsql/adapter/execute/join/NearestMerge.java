package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.sort.SortingSink;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.storage.read.Filter.Relation;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.Positions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An ASOF join of any size. The rows of both sides are sorted together, by their key's hash and
 * then by value, so that the match of a left row is the last right row before it that has its key.
 * The pairs are then sorted back into the order of the left rows.
 *
 * <p>A sorted row is a pair with one side filled in, followed by the hash, the value, and the
 * number of a left row, which is null for a right one.
 */
final class NearestMerge implements AutoCloseable {
  private final JoinSide leftSide;
  private final JoinSide rightSide;
  private final Comparator<Object> order;
  private final int leftWidth;
  private final int width;
  private final int hashColumn;
  private final int valueColumn;
  private final int numberColumn;
  private final Execution execution;
  private final SortingSink both;
  private long leftCount;

  NearestMerge(
      JoinSide leftSide,
      JoinSide rightSide,
      Relation comparison,
      Comparator<Object> order,
      Execution execution) {
    this.leftSide = leftSide;
    this.rightSide = rightSide;
    this.order = order;
    this.leftWidth = leftSide.width();
    this.width = leftWidth + rightSide.width();
    this.hashColumn = width;
    this.valueColumn = width + 1;
    this.numberColumn = width + 2;
    this.execution = execution;
    boolean looksUp = comparison == Relation.LESS || comparison == Relation.LESS_OR_EQUAL;
    boolean takesEqual =
        comparison == Relation.LESS_OR_EQUAL || comparison == Relation.GREATER_OR_EQUAL;
    this.both =
        new SortingSink(
            List.of(
                SortingSink.byNumber(hashColumn),
                new SortKey(valueColumn, order, looksUp, false),
                new SortKey(numberColumn, Orderings.of(ScalarType.BIGINT), false, takesEqual)),
            execution);
  }

  void addRight(@Nullable Object[] row, @Nullable Object value) {
    Object key = rightSide.mapKeyOf(row, execution);
    if (key != null && value != null) {
      both.add(sortedRow(row, leftWidth, key, value, null));
    }
  }

  void addLeft(@Nullable Object[] row, @Nullable Object value) {
    both.add(sortedRow(row, 0, leftSide.mapKeyOf(row, execution), value, leftCount++));
  }

  /** Returns the pairs, which outlive this. */
  BatchCursor pairs() {
    SortingSink pairs = new SortingSink(List.of(SortingSink.byNumber(numberColumn)), execution);
    try (Cursor rows = both.sorted().rows(BatchCursor.ALL)) {
      Map<@Nullable Object, @Nullable Object[]> nearest = new HashMap<>();
      Object hash = null;
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        if (!Objects.equals(hash, row[hashColumn])) {
          hash = row[hashColumn];
          nearest.clear();
        }
        if (row[numberColumn] == null) {
          Object key = rightSide.mapKeyOf(Arrays.copyOfRange(row, leftWidth, width), execution);
          nearest.merge(key, row, (held, next) -> haveOneValue(held, next) ? held : next);
          continue;
        }
        @Nullable Object[] match =
            row[valueColumn] == null
                ? null
                : nearest.get(leftSide.mapKeyOf(Arrays.copyOf(row, leftWidth), execution));
        if (match != null || leftSide.keepsUnmatched()) {
          pairs.add(paired(row, match));
        }
      }
      int[] kept = Positions.range(0, width);
      return pairs.sorted().flatMap(batch -> BatchCursor.of(batch.project(kept)));
    } catch (RuntimeException | Error e) {
      pairs.close();
      throw e;
    }
  }

  private boolean haveOneValue(@Nullable Object[] one, @Nullable Object[] other) {
    return order.compare(one[valueColumn], other[valueColumn]) == 0;
  }

  private @Nullable Object[] paired(@Nullable Object[] left, @Nullable Object @Nullable [] right) {
    @Nullable Object[] pair = left.clone();
    if (right != null) {
      System.arraycopy(right, leftWidth, pair, leftWidth, width - leftWidth);
    }
    return pair;
  }

  private @Nullable Object[] sortedRow(
      @Nullable Object[] side,
      int start,
      @Nullable Object key,
      @Nullable Object value,
      @Nullable Long number) {
    @Nullable Object[] row = new Object[numberColumn + 1];
    System.arraycopy(side, 0, row, start, side.length);
    row[hashColumn] = Objects.hashCode(key);
    row[valueColumn] = value;
    row[numberColumn] = number;
    return row;
  }

  @Override
  public void close() {
    both.close();
  }
}
