package io.ringsql.adapter.execute.buffer;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.value.RowKey;
import java.util.HashSet;
import java.util.Set;

/** A set of keys whose size is charged to a memory account. */
public final class KeySet {

  private final Set<Object> keys = new HashSet<>();
  private final MemoryAccount memory;

  public KeySet(MemoryAccount memory) {
    this.memory = memory;
  }

  /** Adds a key that {@link RowKey} made, and says whether it is new. */
  public boolean add(Object key) {
    if (!keys.add(key)) {
      return false;
    }
    if (keys.size() == 1) {
      memory.reserve(HeapSize.EMPTY_MAP);
    }
    memory.reserveEntry(key);
    return true;
  }

  public boolean contains(Object key) {
    return keys.contains(key);
  }
}
