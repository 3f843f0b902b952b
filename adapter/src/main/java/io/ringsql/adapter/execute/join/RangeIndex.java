package io.ringsql.adapter.execute.join;

import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.vector.ColumnVector;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the held rows whose values lie within a streamed row's bounds, in time that grows with the
 * logarithm of the others. Each key's rows are sorted by the first value, and for each value a tree
 * has the highest or lowest under each node. So it serves held points and held intervals alike.
 */
final class RangeIndex {
  static final int BYTES_FOR_VALUE = 56;

  private final List<JoinSide.Bound> bounds;
  private final int leaves;

  /** Node 1 is the root, and node n is over 2n and 2n + 1. A null is within no bound. */
  private final @Nullable Object[][] trees;

  /** Sorts each run of {@code order} that {@code starts} marks. */
  RangeIndex(
      List<JoinSide.Bound> bounds,
      ColumnVector[] values,
      int[] starts,
      int[] order,
      Cancellation cancellation) {
    this.bounds = bounds;
    this.leaves = IntMath.ceilingPowerOfTwo(order.length);
    sortRuns(values[0], starts, order, cancellation);
    this.trees = new Object[bounds.size()][2 * leaves];
    for (int i = 0; i < trees.length; i++) {
      @Nullable Object[] tree = trees[i];
      for (int place = 0; place < order.length; place++) {
        tree[leaves + place] = values[i].get(order[place]);
      }
      for (int node = leaves - 1; node > 0; node--) {
        Object left = tree[2 * node];
        tree[node] =
            left == null || isWithin(i, tree[2 * node + 1], left) ? tree[2 * node + 1] : left;
      }
    }
  }

  private void sortRuns(ColumnVector values, int[] starts, int[] order, Cancellation cancellation) {
    @Nullable Object[] boxed = new Object[order.length];
    Arrays.setAll(boxed, values::get);
    Comparator<@Nullable Object> byValue = Comparator.nullsLast(bounds.get(0).order());
    List<Integer> rows = Ints.asList(order);
    for (int key = 0; key + 1 < starts.length; key++) {
      rows.subList(starts[key], starts[key + 1])
          .sort(
              (left, right) -> {
                cancellation.check();
                return byValue.compare(boxed[left], boxed[right]);
              });
    }
  }

  /**
   * Returns the first place from {@code from} on whose row is within the limits, or one past {@code
   * end}.
   */
  int firstWithin(ColumnVector[] limits, int row, int from, int end) {
    int place = from;
    // Each bound in turn moves on to the next row that suits it, until all agree.
    for (int i = 0, agreed = 0; agreed < trees.length && place < end; i = (i + 1) % trees.length) {
      Object limit = limits[i].get(row);
      int found = limit == null ? end : firstWithin(i, limit, place);
      agreed = found == place ? agreed + 1 : 1;
      place = found;
    }
    return place;
  }

  private int firstWithin(int bound, Object limit, int from) {
    @Nullable Object[] tree = trees[bound];
    int node = leaves + from;
    while (!isWithin(bound, tree[node], limit)) {
      // Climb while this is a right child, and then step to the right.
      node >>= Integer.numberOfTrailingZeros(~node);
      if (node++ == 0) {
        return Integer.MAX_VALUE;
      }
    }
    while (node < leaves) {
      node = isWithin(bound, tree[2 * node], limit) ? 2 * node : 2 * node + 1;
    }
    return node - leaves;
  }

  private boolean isWithin(int index, @Nullable Object value, Object limit) {
    return value != null && bounds.get(index).holds(value, limit);
  }
}
