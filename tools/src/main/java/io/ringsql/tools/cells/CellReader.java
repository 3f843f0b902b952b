package io.ringsql.tools.cells;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the live rows of a table, each as the puts that would write it again. If the store does not
 * show row markers, pass the rows through {@link Markers#infer} before writing them.
 */
public final class CellReader implements AutoCloseable {
  /**
   * Small, because each column is read with its timestamp and expiry, and several readers fetch
   * pages ahead at once.
   */
  private static final int PAGE_ROWS = 1000;

  private final Table table;
  private final int keySize;
  private final List<TableColumn> regular;
  private final Pages pages;

  /** What the cells of one put share. */
  private record Stamp(long timestamp, long expiresAt) {
    /** Reads a write time and the expiry after it. Returns null for what is not live. */
    static @Nullable Stamp at(@Nullable Object[] fields, int index) {
      Long timestamp = (Long) fields[index];
      Long expiresAt = (Long) fields[index + 1];
      return timestamp == null ? null : new Stamp(timestamp, expiresAt == null ? 0 : expiresAt);
    }
  }

  public CellReader(Store store, Table table, TokenRange range, RequestOptions options) {
    this(store, request(table, range), options);
  }

  /** Reads the rows of some partitions. */
  public CellReader(Store store, Table table, Source.Partitions source, RequestOptions options) {
    this(store, ReadRequest.of(table, source), options);
  }

  private CellReader(Store store, ReadRequest request, RequestOptions options) {
    this.table = request.table();
    this.keySize = table.primaryKey().size();
    this.regular = table.columns().stream().filter(column -> !column.isKey()).toList();
    this.pages = store.read(request.withSelectors(selectors()).withPageRows(PAGE_ROWS), options);
  }

  /** Counts the live rows of a token range. */
  public static long count(
      Store store, Table table, TokenRange range, RequestOptions options, Progress progress) {
    long rows = 0;
    try (Pages pages = store.read(request(table, range).withSelectors(List.of()), options)) {
      for (Page page = pages.next(); page != null; page = pages.next()) {
        rows += page.rows().size();
        progress.add(page.rows().size());
      }
    }
    return rows;
  }

  /** Hands over each of the remaining rows. */
  public void forEach(Consumer<Mutation> action) {
    for (List<Mutation> rows = next(); rows != null; rows = next()) {
      rows.forEach(action);
    }
  }

  /** Returns some more rows, possibly none, or null after the last. */
  public @Nullable List<Mutation> next() {
    Page page = pages.next();
    return page == null ? null : page.rows().stream().map(this::row).toList();
  }

  @Override
  public void close() {
    pages.close();
  }

  private static ReadRequest request(Table table, TokenRange range) {
    return ReadRequest.of(table, new Source.TokenRanges(List.of(range), List.of(Slice.ALL)));
  }

  /** The key's values, the marker's stamp, then each other column's stamp and value. */
  private List<Selector> selectors() {
    List<Selector> selectors = new ArrayList<>();
    table.primaryKey().forEach(column -> selectors.add(Selector.value(column)));
    selectors.addAll(stampOf(table.partitionKey().get(0)));
    for (TableColumn column : regular) {
      selectors.addAll(stampOf(column));
      selectors.add(Selector.value(column));
    }
    return selectors;
  }

  private static List<Selector> stampOf(TableColumn column) {
    return List.of(
        new Selector(column, Selector.Aspect.WRITE_TIME),
        new Selector(column, Selector.Aspect.EXPIRY));
  }

  private Mutation row(@Nullable Object[] fields) {
    List<Object> key = new ArrayList<>(keySize);
    for (int i = 0; i < keySize; i++) {
      Object part = fields[i];
      if (part == null) {
        throw SqlState.MISSING_KEY.error(
            "Key column '%s' has a value of no bytes, which reads as NULL",
            table.primaryKey().get(i).name());
      }
      key.add(part);
    }
    int split = table.partitionKey().size();
    List<Object> clustering = key.subList(split, keySize);

    Map<Stamp, Change.Put> puts = new LinkedHashMap<>();
    Stamp marker = Stamp.at(fields, keySize);
    if (marker != null) {
      puts.put(marker, emptyPut(clustering, marker, /* marksRow= */ true));
    }
    int index = keySize + 2;
    for (TableColumn column : regular) {
      Stamp stamp = Stamp.at(fields, index);
      if (stamp != null) {
        // Only Cassandra holds such a value.
        if (fields[index + 2] == null) {
          throw SqlState.INVALID_DATA.error(
              "Column '%s' has a value of no bytes, which reads as NULL", column.name());
        }
        Change.Put put =
            puts.computeIfAbsent(
                stamp, first -> emptyPut(clustering, first, /* marksRow= */ false));
        put.columns().add(column);
        put.values().add(fields[index + 2]);
      }
      index += 3;
    }
    return new Mutation(
        table,
        PartitionKey.of(table, key.subList(0, split)),
        puts.isEmpty() ? List.of(Markers.ofKey(clustering)) : List.copyOf(puts.values()));
  }

  private static Change.Put emptyPut(List<Object> clustering, Stamp stamp, boolean marksRow) {
    return new Change.Put(
        clustering,
        new ArrayList<>(),
        new ArrayList<>(),
        marksRow,
        stamp.timestamp(),
        0,
        stamp.expiresAt());
  }
}
