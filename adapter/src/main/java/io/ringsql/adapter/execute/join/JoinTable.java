package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows by their key, which {@link RowKey} makes. A null key matches nothing. */
public final class JoinTable {
  private static final int EMPTY_LIST_BYTES = 48;

  private final Map<Object, List<@Nullable Object[]>> rowsByKey = new HashMap<>();
  private final MemoryAccount memory;

  /** The table counts its keys and lists in {@code memory}. The caller counts the rows. */
  public JoinTable(MemoryAccount memory) {
    this.memory = memory;
  }

  public void add(@Nullable Object key, @Nullable Object[] row) {
    if (key == null) {
      return;
    }
    List<@Nullable Object[]> rows = rowsByKey.get(key);
    if (rows == null) {
      memory.reserveEntry(key);
      memory.reserve(EMPTY_LIST_BYTES);
      rows = new ArrayList<>(1);
      rowsByKey.put(key, rows);
    }
    memory.reserve(HeapSize.LIST_SLOT);
    rows.add(row);
  }

  /** Returns the rows with this key in the order added, in a list that must not be changed. */
  public List<@Nullable Object[]> matches(@Nullable Object key) {
    List<@Nullable Object[]> rows = key == null ? null : rowsByKey.get(key);
    return rows == null ? List.of() : rows;
  }

  public boolean isEmpty() {
    return rowsByKey.isEmpty();
  }
}
