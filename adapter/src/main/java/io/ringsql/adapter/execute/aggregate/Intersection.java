package io.ringsql.adapter.execute.aggregate;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.value.RowKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** INTERSECTION: each element, repeated the smallest number of times that any multiset has it. */
final class Intersection implements Accumulator {
  private final int column;
  private final MemoryAccount memory;
  private @Nullable List<@Nullable Object> shared;

  Intersection(int column, MemoryAccount memory) {
    this.column = column;
    this.memory = memory;
  }

  @Override
  public void add(@Nullable Object[] row) {
    if (!(row[column] instanceof List<?> multiset)) {
      return;
    }
    if (shared == null) {
      memory.reserveValue(multiset);
      shared = new ArrayList<>(multiset);
      return;
    }
    Multiset<Object> available = HashMultiset.create();
    multiset.forEach(element -> available.add(RowKey.ofValue(element)));
    shared.removeIf(element -> !available.remove(RowKey.ofValue(element)));
  }

  @Override
  public Object result() {
    return shared == null ? List.of() : Collections.unmodifiableList(new ArrayList<>(shared));
  }
}
