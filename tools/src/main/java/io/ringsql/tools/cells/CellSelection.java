package io.ringsql.tools.cells;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What to read of a table's rows, or of its static cells, and how to make changes of the answer.
 */
final class CellSelection {
  /** A counter's addition has no timestamp or expiry of its own. */
  private static final CellTimes OF_COUNTER = new CellTimes(0, 0);

  private final Table table;
  private final boolean statics;
  private final boolean showsElements;
  private final List<TableColumn> key;
  private final List<TableColumn> columns;

  CellSelection(Store store, Table table, boolean statics) {
    this.table = table;
    this.statics = statics;
    this.showsElements = store.showsCollectionTimes();
    this.key = statics ? table.partitionKey() : table.primaryKey();
    this.columns =
        table.columns().stream()
            .filter(column -> !column.isKey() && column.isStatic() == statics)
            .toList();
  }

  boolean isOfStatics() {
    return statics;
  }

  /** Selects the key's values, the marker's times, then each other column's value and times. */
  ReadRequest request(Source source) {
    List<Selector> selectors = new ArrayList<>();
    key.forEach(column -> selectors.add(Selector.value(column)));
    selectors.addAll(timesOf(key.get(0)));
    for (TableColumn column : columns) {
      selectors.add(Selector.value(column));
      selectors.addAll(timesOf(column));
    }
    // Every row of a partition shows the same static cells.
    long perPartition = statics ? 1 : ReadRequest.UNLIMITED;
    // A row whose clustering value has no bytes would pass for static cells alone, and be left out.
    // Naming the column here makes Cassandra's store refuse such a value.
    List<TableColumn> checked =
        !statics && table.hasStatics() ? table.clustering().subList(0, 1) : List.of();
    return new ReadRequest(
        table,
        source,
        false,
        selectors,
        Filter.ALL,
        perPartition,
        ReadRequest.UNLIMITED,
        ReadRequest.DEFAULT_PAGE_ROWS,
        ReadRequest.DEFAULT_PAGE_WORK,
        checked,
        List.of());
  }

  /** Returns null for a row that has nothing of this selection to write. */
  @Nullable Mutation row(@Nullable Object[] fields) {
    int split = table.partitionKey().size();
    List<Object> clustering =
        Arrays.stream(fields, split, key.size()).filter(Objects::nonNull).toList();
    List<Change> changes = changes(clustering, fields);
    if (changes.isEmpty() && clustering.isEmpty() && table.hasStatics()) {
      return null;
    }
    for (int i = 0; i < key.size(); i++) {
      if (fields[i] == null) {
        throw SqlState.MISSING_KEY.error(
            "Key column '%s' has a value of no bytes, which reads as NULL", key.get(i).name());
      }
    }
    return new Mutation(
        table,
        PartitionKey.of(table, Arrays.asList(fields).subList(0, split)),
        changes.isEmpty() ? List.of(Markers.ofKey(clustering)) : changes);
  }

  private List<Change> changes(List<Object> clustering, @Nullable Object[] fields) {
    Map<CellTimes, Change.Put> puts = new LinkedHashMap<>();
    List<Change> elements = new ArrayList<>();
    CellTimes marker = statics || table.hasCounters() ? null : timesAt(fields, key.size());
    if (marker != null) {
      puts.put(marker, marker.emptyPut(clustering, /* marksRow= */ true));
    }
    int step = table.hasCounters() ? 1 : 3;
    int index = key.size() + step - 1;
    for (TableColumn column : columns) {
      Object value = fields[index];
      CellTimes times;
      if (column.isCounter()) {
        times = value == null ? null : OF_COUNTER;
      } else if (hasElements(column) && value != null) {
        times = timesOrElements(clustering, column, fields, index, elements);
      } else {
        times = hasElements(column) ? null : timesAt(fields, index + 1);
      }
      if (times != null) {
        if (value == null || hasNullElement(value)) {
          throw withoutBytes(column);
        }
        Change.Put put =
            puts.computeIfAbsent(times, first -> first.emptyPut(clustering, /* marksRow= */ false));
        put.columns().add(column);
        put.values().add(value);
      }
      index += step;
    }
    List<Change> changes = new ArrayList<>(puts.values());
    changes.addAll(elements);
    return changes;
  }

  /** Returns the times that all elements share, or else adds their changes to {@code apart}. */
  private static @Nullable CellTimes timesOrElements(
      List<Object> clustering,
      TableColumn column,
      @Nullable Object[] fields,
      int index,
      List<Change> apart) {
    Object value = requireNonNull(fields[index]);
    if (hasNullElement(value)) {
      throw withoutBytes(column);
    }
    List<?> elements = ElementGroups.elementsOf(value);
    List<?> timestamps = (List<?>) requireNonNull(fields[index + 1]);
    List<?> expiries = (List<?>) requireNonNull(fields[index + 2]);
    List<CellTimes> times = new ArrayList<>();
    Set<CellTimes> distinct = new HashSet<>();
    for (int i = 0; i < elements.size(); i++) {
      times.add(new CellTimes((Long) timestamps.get(i), (Long) expiries.get(i)));
      if (elements.get(i) != null) {
        distinct.add(times.get(i));
      } else if (times.get(i).timestamp() != 0) {
        throw withoutBytes(column);
      }
    }
    if (distinct.size() == 1) {
      return distinct.iterator().next();
    }
    apart.addAll(ElementGroups.byTimes(clustering, column, elements, times));
    return null;
  }

  private boolean hasElements(TableColumn column) {
    return showsElements && column.type().isMultiCell();
  }

  private List<Selector> timesOf(TableColumn column) {
    if (table.hasCounters()) {
      return List.of();
    }
    return hasElements(column)
        ? List.of(
            new Selector(column, Selector.Aspect.ELEMENT_WRITE_TIMES),
            new Selector(column, Selector.Aspect.ELEMENT_EXPIRIES))
        : List.of(
            new Selector(column, Selector.Aspect.WRITE_TIME),
            new Selector(column, Selector.Aspect.EXPIRY));
  }

  /** Reads a write time and the expiry after it. Returns null for what is not live. */
  private static @Nullable CellTimes timesAt(@Nullable Object[] fields, int index) {
    Long timestamp = (Long) fields[index];
    Long expiresAt = (Long) fields[index + 1];
    return timestamp == null ? null : new CellTimes(timestamp, expiresAt == null ? 0 : expiresAt);
  }

  private static boolean hasNullElement(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return hasNullElement(map.keySet()) || hasNullElement(map.values());
    } else if (value instanceof RowValue struct) {
      return struct.fields().stream().anyMatch(CellSelection::hasNullElement);
    }
    return value instanceof Collection<?> parts
        && parts.stream().anyMatch(part -> part == null || hasNullElement(part));
  }

  /** Only Cassandra holds such a value. */
  private static RingSqlException withoutBytes(TableColumn column) {
    return SqlState.INVALID_DATA.error(
        "Column '%s' has a value of no bytes, which reads as NULL", column.name());
  }
}
