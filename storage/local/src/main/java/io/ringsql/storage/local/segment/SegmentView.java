package io.ringsql.storage.local.segment;

import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.DictionaryVector;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.ObjectVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A segment with its overlay: the live rows of its span, in key order. */
record SegmentView(ColumnarRows base, @Nullable Overlay overlay) {
  private static final int[] NONE = {};

  /** A changed value is looked for in a dictionary of up to this size, and else added to it. */
  private static final int MAX_SEARCHED_ENTRIES = 256;

  /** Some rows, as their positions in the segment and in the overlay, each in order. */
  @SuppressWarnings("ArrayRecordComponent")
  record Selection(int[] base, int[] changed) {
    int size() {
      return base.length + changed.length;
    }
  }

  long validFrom() {
    return Math.max(
        base.header().validFrom(),
        overlay == null ? Long.MIN_VALUE : overlay.rows().header().validFrom());
  }

  long validUntil() {
    return overlay == null
        ? base.header().validUntil()
        : Math.min(overlay.segmentValidUntil(), overlay.rows().header().validUntil());
  }

  /** Returns how many of the segment's changes it shows. */
  int applied() {
    return overlay == null ? 0 : overlay.applied();
  }

  boolean holds(TableColumn column) {
    return base.holds(column) && (overlay == null || overlay.rows().holds(column));
  }

  boolean hasNulls(TableColumn column) {
    return base.summary(column).hasNulls()
        || (overlay != null && overlay.rows().summary(column).hasNulls());
  }

  /** Returns about what a value of a column takes. */
  int valueBytes(TableColumn column) {
    return Math.max(
        valueBytes(base, column), overlay == null ? 0 : valueBytes(overlay.rows(), column));
  }

  private static int valueBytes(ColumnarRows rows, TableColumn column) {
    return rows.summary(column).valueBytes() / Math.max(1, rows.size());
  }

  /**
   * Returns the start of a span that has about so many rows. Where it can, it ends at a key that
   * the header lists, which needs no column to make or to find again.
   */
  Span firstPart(Span span, int rows) {
    int first = base.rowsBefore(span.start());
    if (rows >= base.size() - first) {
      return span;
    }
    int end = first + rows;
    int listed = end - end % base.header().keyStep();
    return span.until(base.key(listed > first ? listed : end));
  }

  Selection rowsIn(Span span) {
    int from = base.rowsBefore(span.start());
    int to = base.rowsBefore(span.end());
    if (overlay == null) {
      return new Selection(Positions.range(from, to), NONE);
    }
    int[] hidden = overlay.hidden();
    int firstHidden = countBelow(hidden, from);
    int endHidden = countBelow(hidden, to);
    int[] rows = new int[to - from - (endHidden - firstHidden)];
    int filled = 0;
    for (int i = firstHidden; i <= endHidden; i++) {
      int runEnd = i == endHidden ? rows.length : hidden[i] - from - (i - firstHidden);
      int shift = from + i - firstHidden;
      for (int at = filled; at < runEnd; at++) {
        rows[at] = at + shift;
      }
      filled = runEnd;
    }
    ColumnarRows changed = overlay.rows();
    return new Selection(
        rows, Positions.range(changed.rowsBefore(span.start()), changed.rowsBefore(span.end())));
  }

  Selection passing(ColumnFilter filter, Selection rows) {
    return new Selection(
        filter.apply(base, rows.base),
        overlay == null ? NONE : filter.apply(overlay.rows(), rows.changed));
  }

  Selection first(Selection rows, int count) {
    int changed = countBelow(slots(rows), count);
    return new Selection(
        Positions.first(rows.base, count - changed), Positions.first(rows.changed, changed));
  }

  /** Returns the position just after the last of some rows. */
  byte[] positionAfter(Selection rows) {
    int last = rows.changed.length - 1;
    boolean endsChanged = last >= 0 && slots(rows)[last] == rows.size() - 1;
    return Keys.after(
        overlay != null && endsChanged
            ? overlay.rows().key(rows.changed[last])
            : base.key(rows.base[rows.base.length - 1]));
  }

  /** Returns what decodes some rows' values of a column, in key order, and each column once. */
  Function<TableColumn, ColumnVector> decoder(Selection rows) {
    Function<TableColumn, ColumnVector> decoder = mergingDecoder(rows);
    Map<Integer, ColumnVector> decoded = new HashMap<>();
    return column -> decoded.computeIfAbsent(column.id(), id -> decoder.apply(column));
  }

  private Function<TableColumn, ColumnVector> mergingDecoder(Selection rows) {
    if (overlay == null || rows.changed.length == 0) {
      return column -> base.column(column).decode(rows.base);
    }
    ColumnarRows changed = overlay.rows();
    if (rows.base.length == 0) {
      return column -> changed.column(column).decode(rows.changed);
    }
    // Any row of the segment stands in for each changed one, whose value then replaces it.
    int[] slots = slots(rows);
    int[] positions = new int[rows.size()];
    int from = 0;
    for (int i = 0; i < slots.length; i++) {
      System.arraycopy(rows.base, from - i, positions, from, slots[i] - from);
      positions[slots[i]] = rows.base[0];
      from = slots[i] + 1;
    }
    System.arraycopy(rows.base, from - slots.length, positions, from, positions.length - from);
    return column ->
        replace(
            base.column(column).decode(positions),
            slots,
            changed.column(column).decode(rows.changed));
  }

  /** Returns where each of the changed rows stands among all the selected ones. */
  private int[] slots(Selection rows) {
    int[] slots = new int[rows.changed.length];
    for (int i = 0; overlay != null && i < slots.length; i++) {
      slots[i] = i + countBelow(rows.base, overlay.places()[rows.changed[i]]);
    }
    return slots;
  }

  /** Changes the arrays of {@code fresh}, which nobody else has seen yet. */
  private static ColumnVector replace(ColumnVector fresh, int[] slots, ColumnVector values) {
    if (fresh instanceof DictionaryVector coded) {
      return replaceIds(coded, slots, values);
    } else if (fresh instanceof LongVector longs
        && values instanceof LongVector given
        && longs.form().equals(given.form())) {
      boolean[] nulls =
          longs.nulls() == null && given.nulls() != null
              ? new boolean[longs.size()]
              : longs.nulls();
      for (int i = 0; i < slots.length; i++) {
        longs.values()[slots[i]] = given.values()[i];
        if (nulls != null) {
          nulls[slots[i]] = given.isNull(i);
        }
      }
      return new LongVector(longs.form(), longs.values(), nulls);
    }
    VectorBuilder merged = new VectorBuilder(fresh.size());
    for (int row = 0, next = 0; row < fresh.size(); row++) {
      if (next < slots.length && slots[next] == row) {
        merged.add(values, next++);
      } else {
        merged.add(fresh, row);
      }
    }
    return merged.build();
  }

  private static ColumnVector replaceIds(DictionaryVector coded, int[] slots, ColumnVector values) {
    ObjectVector dictionary = coded.dictionary();
    Map<@Nullable Object, Integer> ids = new HashMap<>();
    for (int id = 0; dictionary.size() <= MAX_SEARCHED_ENTRIES && id < dictionary.size(); id++) {
      ids.put(dictionary.get(id), id);
    }
    List<@Nullable Object> added = new ArrayList<>();
    for (int i = 0; i < slots.length; i++) {
      coded.ids()[slots[i]] =
          ids.computeIfAbsent(
              values.get(i),
              value -> {
                added.add(value);
                return dictionary.size() + added.size() - 1;
              });
    }
    if (added.isEmpty()) {
      return coded;
    }
    @Nullable Object[] entries = new Object[dictionary.size() + added.size()];
    for (int id = 0; id < entries.length; id++) {
      entries[id] = id < dictionary.size() ? dictionary.get(id) : added.get(id - dictionary.size());
    }
    return new DictionaryVector(new ObjectVector(entries), coded.ids());
  }

  /** Takes distinct numbers in order. */
  private static int countBelow(int[] sorted, int bound) {
    int found = Arrays.binarySearch(sorted, bound);
    return found >= 0 ? found : -found - 1;
  }
}
