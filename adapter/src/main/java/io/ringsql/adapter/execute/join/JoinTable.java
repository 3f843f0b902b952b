package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.hash.KeyTable;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Held rows by their key. It is immutable, so any number of threads may search it. */
public final class JoinTable {
  /** Fewer rows of one key are tested faster than they are searched by range. */
  private static final int MIN_RANGE_ROWS = 32;

  private final RowBatch rows;
  private final RowBatch keyValues;
  private final KeyTable keys;

  /** Where each key's rows start in {@link #order}, and the last ones end. */
  private final int @Nullable [] starts;

  /**
   * The rows, grouped by key. It is null if no key repeats, since a key's number is then its row's.
   */
  private final int @Nullable [] order;

  private final @Nullable RangeIndex ranges;

  /**
   * The caller has counted {@link #bytesFor} each part, and this counts the rest in {@code memory}.
   */
  public JoinTable(
      List<RowBatch> parts, JoinSide side, MemoryAccount memory, ExpressionContext context) {
    rows = parts.isEmpty() ? RowBatch.EMPTY : RowBatch.concat(parts);
    keyValues =
        parts.isEmpty() ? RowBatch.ofNulls(0, side.keys().size()) : side.keysOf(rows, context);
    keys = new KeyTable(side.keys().size(), side.keys().isEmpty() ? 1 : rows.size());
    int[] keyOfRow = keys.add(keyValues);
    memory.reserve(keys.objectBytes());
    if (keys.size() == rows.size()) {
      starts = null;
      order = null;
      ranges = null;
      return;
    }
    starts = new int[keys.size() + 1];
    int longest = 0;
    for (int key : keyOfRow) {
      longest = Math.max(longest, ++starts[key]);
    }
    for (int key = 1; key < starts.length; key++) {
      starts[key] += starts[key - 1];
    }
    order = new int[keyOfRow.length];
    for (int row = order.length - 1; row >= 0; row--) {
      order[--starts[keyOfRow[row]]] = row;
    }
    ColumnVector[] bounded =
        longest < MIN_RANGE_ROWS || side.bounds().isEmpty() ? null : side.boundsOf(rows, context);
    ranges =
        bounded == null
            ? null
            : new RangeIndex(side.bounds(), bounded, starts, order, context.cancellation());
  }

  /** Returns about how much heap a batch takes once it is in a table. */
  public static long bytesFor(RowBatch batch, JoinSide side) {
    long forRow =
        KeyTable.bytesForKey(side.keys().size())
            + 2L * Integer.BYTES
            + (long) RangeIndex.BYTES_FOR_VALUE * side.bounds().size();
    return HeapSize.ofBatch(batch) + forRow * batch.size();
  }

  RowBatch rows() {
    return rows;
  }

  /** Returns one value of each row's key. */
  ColumnVector keyValues(int index) {
    return keyValues.column(index);
  }

  /** Returns the rows that have the key of the one row of {@code streamed}, in their order. */
  public RowBatch matches(RowBatch streamed, JoinSide side, ExpressionContext context) {
    int key = keysOf(streamed, side, context)[0];
    if (key == KeyTable.ABSENT) {
      return RowBatch.EMPTY;
    }
    return rows.select(
        starts == null || order == null
            ? new int[] {key}
            : Arrays.copyOfRange(order, starts[key], starts[key + 1]));
  }

  Partners partnersOf(RowBatch streamed, JoinSide side, ExpressionContext context) {
    int[] next = keysOf(streamed, side, context);
    int[] end = new int[next.length];
    for (int i = 0; i < next.length; i++) {
      int key = next[i];
      if (key == KeyTable.ABSENT) {
        end[i] = key;
      } else if (starts == null) {
        end[i] = key + 1;
      } else {
        next[i] = starts[key];
        end[i] = starts[key + 1];
      }
    }
    return new Runs(next, end, ranges == null ? null : side.boundsOf(streamed, context));
  }

  private int[] keysOf(RowBatch streamed, JoinSide side, ExpressionContext context) {
    if (rows.size() == 0) {
      int[] none = new int[streamed.size()];
      Arrays.fill(none, KeyTable.ABSENT);
      return none;
    }
    RowBatch values = side.keysOf(streamed, context);
    int[] found = keys.find(values);
    for (int column = 0; column < values.width(); column++) {
      ColumnVector key = values.column(column);
      if (!side.nullMatches().get(column)
          && !(key instanceof LongVector longs && longs.nulls() == null)) {
        Arrays.setAll(found, i -> key.isNull(i) ? KeyTable.ABSENT : found[i]);
      }
    }
    return found;
  }

  /** For each streamed row, what is left of its key's run in {@link #order}. */
  private final class Runs implements Partners {
    private final int[] next;
    private final int[] end;
    private final ColumnVector @Nullable [] bounds;

    Runs(int[] next, int[] end, ColumnVector @Nullable [] bounds) {
      this.next = next;
      this.end = end;
      this.bounds = bounds;
    }

    @Override
    public int next(int row) {
      int place =
          bounds == null || ranges == null
              ? next[row]
              : ranges.firstWithin(bounds, row, next[row], end[row]);
      if (place >= end[row]) {
        next[row] = end[row];
        return NONE;
      }
      next[row] = place + 1;
      return order == null ? place : order[place];
    }

    @Override
    public RowBatch rows(int[] numbers) {
      return rows.select(numbers);
    }
  }
}
