package io.ringsql.storage.key;

import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The rows of a partition that lie between two bounds, {@code start} being the earlier. */
public record Slice(Bound start, Bound end) {
  public static final Slice ALL = new Slice(Bound.FIRST, Bound.LAST);

  /** Returns the slice of the rows whose clustering values start with {@code prefix}. */
  public static Slice of(List<?> prefix) {
    return new Slice(Bound.before(prefix), Bound.after(prefix));
  }

  /** Says whether this slice names all clustering values, and so holds at most one row. */
  public boolean isSingleRow(Table table) {
    return start.prefix().size() == table.clustering().size()
        && !start.after()
        && end.after()
        && start.prefix().equals(end.prefix());
  }

  /** Returns the same rows as slices that are in stored order, apart, and not empty. */
  public static List<Slice> normalize(Table table, List<Slice> slices) {
    Comparator<Bound> order = Bound.order(table.clustering());
    List<Slice> sorted = new ArrayList<>(slices);
    sorted.removeIf(slice -> order.compare(slice.start, slice.end) >= 0);
    sorted.sort(Comparator.comparing(Slice::start, order));
    List<Slice> merged = new ArrayList<>(sorted.size());
    for (Slice slice : sorted) {
      int last = merged.size() - 1;
      if (last < 0 || order.compare(merged.get(last).end, slice.start) < 0) {
        merged.add(slice);
      } else if (order.compare(merged.get(last).end, slice.end) < 0) {
        merged.set(last, new Slice(merged.get(last).start, slice.end));
      }
    }
    return merged;
  }
}
