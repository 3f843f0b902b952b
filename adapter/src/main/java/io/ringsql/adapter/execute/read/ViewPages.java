package io.ringsql.adapter.execute.read;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads a materialized view from its base table, on a store that keeps no rows for views. Planning
 * and the guard therefore treat a view alike on every store: as a table with its own key.
 */
final class ViewPages implements Pages {
  private final ReadRequest request;
  private final ViewRequest translation;
  private final PageMemory memory;
  private final Pages basePages;

  /** The base rows of each of the view's partitions, without those that a limit leaves out. */
  private final Map<List<Object>, NavigableSet<@Nullable Object[]>> partitions;

  private @Nullable Iterator<@Nullable Object[]> sorted;
  private long rowsLeft;

  /**
   * Starts the read.
   *
   * @param callerCounts whether the caller takes only the first rows of each partition
   * @param pool the query's memory, which the rows that are sorted count against
   */
  ViewPages(
      Store store,
      ReadRequest request,
      boolean callerCounts,
      RequestOptions options,
      MemoryPool pool) {
    this.request = request;
    this.translation = new ViewRequest(request, callerCounts, store.schema());
    this.memory = new PageMemory(pool);
    this.partitions = new TreeMap<>(translation.keyOrder());
    this.rowsLeft = request.limit();
    this.basePages = store.read(translation.ofBase(), options);
  }

  /** Gives empty pages while it sorts, so that the caller can count the work and stop it. */
  @Override
  public @Nullable Page next() {
    if (rowsLeft == 0) {
      return null;
    }
    if (sorted == null) {
      Page page = basePages.next();
      if (page != null) {
        Iterator<@Nullable Object[]> wanted =
            page.rows().stream().filter(translation::wants).iterator();
        if (translation.needsSorting()) {
          wanted.forEachRemaining(this::hold);
        }
        return page(wanted, page.rowsExamined());
      }
      sorted = partitions.values().stream().flatMap(Set::stream).iterator();
    }
    return sorted.hasNext() ? page(Iterators.limit(sorted, request.pageRows()), 0) : null;
  }

  private void hold(@Nullable Object[] row) {
    NavigableSet<@Nullable Object[]> rows =
        partitions.computeIfAbsent(
            translation.partitionKey(row),
            key -> {
              memory.reserve(HeapSize.EMPTY_MAP);
              return new TreeSet<>(translation.rowOrder());
            });
    memory.reserve(heapSize(row));
    rows.add(row);
    if (rows.size() > Math.min(request.partitionLimit(), request.limit())) {
      memory.release(heapSize(rows.last()));
      rows.pollLast();
    }
  }

  private static long heapSize(@Nullable Object[] row) {
    return HeapSize.MAP_ENTRY + HeapSize.ofRow(row);
  }

  private Page page(Iterator<@Nullable Object[]> baseRows, long examined) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (; rowsLeft > 0 && baseRows.hasNext(); rowsLeft--) {
      rows.add(translation.asViewRow(baseRows.next()));
    }
    return new Page(rows, examined);
  }

  @Override
  public Set<String> nodesAsked() {
    return basePages.nodesAsked();
  }

  @Override
  public void close() {
    basePages.close();
    memory.close();
  }
}
