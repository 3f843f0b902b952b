package io.ringsql.storage.key;

import io.ringsql.storage.schema.TableColumn;
import java.util.Comparator;
import java.util.List;

/**
 * A place between a partition's rows: just before, or just after, all those whose clustering values
 * start with {@code prefix}. Before and after mean stored order, so under a descending column the
 * higher value comes first.
 */
public record Bound(List<Object> prefix, boolean after) {
  public static final Bound FIRST = before(List.of());
  public static final Bound LAST = after(List.of());

  public Bound {
    prefix = List.copyOf(prefix);
  }

  public static Bound before(List<?> prefix) {
    return new Bound(List.copyOf(prefix), false);
  }

  public static Bound after(List<?> prefix) {
    return new Bound(List.copyOf(prefix), true);
  }

  /** Returns the order of bounds in a table with these clustering columns. */
  public static Comparator<Bound> order(List<TableColumn> clustering) {
    return (left, right) -> {
      int shared = Math.min(left.prefix.size(), right.prefix.size());
      for (int i = 0; i < shared; i++) {
        int order = clustering.get(i).compareStored(left.prefix.get(i), right.prefix.get(i));
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(left.side(shared), right.side(shared));
    };
  }

  /** Places this bound before, among or after the rows that share its first {@code length}. */
  private int side(int length) {
    if (prefix.size() > length) {
      return 0;
    }
    return after ? 1 : -1;
  }
}
