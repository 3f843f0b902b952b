package io.ringsql.server.postgres.value;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Limits the heap of one array as it is read, since an element can be far larger than its form. */
final class ArrayBudget {
  private static final int MAX_BYTES = 32 << 20;

  /** An inner list, whose elements are counted by themselves. */
  private static final int LIST_BYTES = 100;

  private long used;

  /** Counts an element, and returns it. */
  @Nullable Object take(@Nullable Object element) {
    used += HeapSize.LIST_SLOT + (element instanceof List ? LIST_BYTES : HeapSize.of(element));
    if (used > MAX_BYTES) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The elements of an array take at most %d MiB of memory", MAX_BYTES >> 20);
    }
    return element;
  }
}
