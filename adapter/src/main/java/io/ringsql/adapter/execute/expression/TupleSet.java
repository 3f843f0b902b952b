package io.ringsql.adapter.execute.expression;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tuples of equality keys, with SQL's answer to whether another is among them. */
final class TupleSet {
  private final Set<List<@Nullable Object>> complete = new HashSet<>();
  private final Set<List<@Nullable Object>> withNulls = new HashSet<>();

  void add(List<@Nullable Object> tuple) {
    (tuple.contains(null) ? withNulls : complete).add(tuple);
  }

  /** Returns null where a null, on either side, leaves the answer unknown. */
  @Nullable Boolean contains(List<@Nullable Object> tuple) {
    if (complete.contains(tuple)) {
      return true;
    }
    boolean unknown =
        mayMatch(withNulls, tuple) || (tuple.contains(null) && mayMatch(complete, tuple));
    return unknown ? null : Boolean.FALSE;
  }

  private static boolean mayMatch(
      Set<List<@Nullable Object>> members, List<@Nullable Object> tuple) {
    for (List<@Nullable Object> member : members) {
      if (!differs(member, tuple)) {
        return true;
      }
    }
    return false;
  }

  private static boolean differs(List<@Nullable Object> left, List<@Nullable Object> right) {
    for (int i = 0; i < left.size(); i++) {
      Object a = left.get(i);
      Object b = right.get(i);
      if (a != null && b != null && !a.equals(b)) {
        return true;
      }
    }
    return false;
  }
}
