package io.ringsql.adapter.execute.buffer;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.type.value.Equality;
import io.ringsql.adapter.type.value.RowKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tuples on the right side of an IN. Membership follows SQL's three-valued logic. */
public final class TupleSet {
  private final Set<Object> keys = new HashSet<>();
  private final List<@Nullable Object[]> complete = new ArrayList<>();
  private final List<@Nullable Object[]> withNulls = new ArrayList<>();

  /** Adds a tuple, and returns how much more heap the set takes for it. */
  public long add(@Nullable Object[] tuple) {
    Object key = RowKey.ofRow(tuple);
    if (!keys.add(key)) {
      return 0;
    }
    long bytes = HeapSize.MAP_ENTRY + HeapSize.of(key);
    // With one column, the list of non-null tuples only has to show whether there are any.
    if (tuple.length > 1 || tuple[0] == null || complete.isEmpty()) {
      (hasNull(tuple) ? withNulls : complete).add(tuple);
      bytes += HeapSize.LIST_SLOT + HeapSize.ofRow(tuple);
    }
    return bytes;
  }

  /** Returns null where a null, on either side, leaves the answer unknown. */
  public @Nullable Boolean contains(@Nullable Object[] tuple) {
    boolean partial = hasNull(tuple);
    if (!partial && keys.contains(RowKey.ofRow(tuple))) {
      return true;
    }
    boolean unknown = anyMayEqual(withNulls, tuple) || (partial && anyMayEqual(complete, tuple));
    return unknown ? null : Boolean.FALSE;
  }

  /** Says whether this very tuple was added. */
  public boolean has(@Nullable Object[] tuple) {
    return keys.contains(RowKey.ofRow(tuple));
  }

  public static boolean hasNull(@Nullable Object[] tuple) {
    return Arrays.asList(tuple).contains(null);
  }

  private static boolean anyMayEqual(List<@Nullable Object[]> members, @Nullable Object[] tuple) {
    for (@Nullable Object[] member : members) {
      if (mayEqual(member, tuple)) {
        return true;
      }
    }
    return false;
  }

  /** Says whether two tuples agree wherever neither has a null. */
  public static boolean mayEqual(@Nullable Object[] left, @Nullable Object[] right) {
    for (int i = 0; i < left.length; i++) {
      if (left[i] != null
          && right[i] != null
          && !Objects.equals(Equality.key(left[i]), Equality.key(right[i]))) {
        return false;
      }
    }
    return true;
  }
}
