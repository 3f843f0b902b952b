package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers an array or a multiset. */
final class Elements implements Accumulator {
  private final List<@Nullable Object> elements = new ArrayList<>(1);
  private final Kind kind;
  private final int column;
  private final MemoryAccount memory;
  private boolean isNull;

  /** What a row contributes. */
  enum Kind {
    ALL,
    NON_NULL,
    /** The elements of its value, which is itself a collection. */
    FLATTENED
  }

  Elements(Kind kind, int column, boolean nullIfNoRows, MemoryAccount memory) {
    this.kind = kind;
    this.column = column;
    this.isNull = nullIfNoRows;
    this.memory = memory;
  }

  @Override
  public void add(@Nullable Object[] row) {
    Object value = row[column];
    if (value == null && kind != Kind.ALL) {
      return;
    }
    isNull = false;
    memory.reserveValue(value);
    if (kind == Kind.FLATTENED && value instanceof List<?> list) {
      memory.reserve((long) HeapSize.LIST_SLOT * list.size());
      elements.addAll(list);
    } else {
      elements.add(value);
    }
  }

  @Override
  public @Nullable Object result() {
    return isNull ? null : Collections.unmodifiableList(new ArrayList<>(elements));
  }
}
