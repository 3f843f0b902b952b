package io.ringsql.tools.load;

import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.write.load.CheckedRows;
import io.ringsql.adapter.execute.write.load.RepeatedKeys;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives counters the totals of a file. A counter can only be added to, so each is read first and
 * gets the difference. A file that is loaded twice therefore counts once.
 */
final class CounterLoad {
  private static final int BATCH_ROWS = 1000;

  private final Destination destination;
  private final Table table;
  private final List<TableColumn> columns;
  private final boolean areNew;

  /** Each statement that is yet to be run, with its entries. */
  private final Map<String, List<List<@Nullable Object>>> batches = new LinkedHashMap<>();

  /** {@code areNew} says that no row is there yet or comes twice, so that none needs a read. */
  CounterLoad(Destination destination, Table table, List<TableColumn> columns, boolean areNew) {
    this.destination = destination;
    this.table = table;
    this.columns = columns;
    this.areNew = areNew;
  }

  void run(Iterator<CheckedRows.Row> rows) {
    List<TableColumn> counters = columns.stream().filter(TableColumn::isCounter).toList();
    Map<Boolean, List<TableColumn>> byStatic =
        counters.stream().collect(partitioningBy(TableColumn::isStatic));
    Iterators.partition(rows, BATCH_ROWS)
        .forEachRemaining(
            some -> {
              byStatic.forEach(
                  (isStatic, its) -> {
                    List<TableColumn> key = isStatic ? table.partitionKey() : table.primaryKey();
                    for (List<@Nullable Object> row : latest(some, key)) {
                      set(row, its, key);
                    }
                  });
              batches.forEach(destination::executeBatch);
              batches.clear();
            });
  }

  /** Returns the last row with each key, since a read would miss what a batch is yet to add. */
  private static Collection<List<@Nullable Object>> latest(
      List<CheckedRows.Row> rows, List<TableColumn> key) {
    Map<List<@Nullable Object>, List<@Nullable Object>> byKey =
        new TreeMap<>((left, right) -> RepeatedKeys.compare(key, left, right));
    for (CheckedRows.Row row : rows) {
      if (!row.values().subList(0, key.size()).contains(null)) {
        byKey.put(row.values(), row.values());
      }
    }
    return byKey.values();
  }

  private void set(List<@Nullable Object> row, List<TableColumn> counters, List<TableColumn> key) {
    if (counters.isEmpty()) {
      return;
    }
    List<@Nullable Object> keyValues = row.subList(0, key.size());
    Optional<List<@Nullable Long>> stored =
        areNew
            ? Optional.empty()
            : destination.firstRow(Statements.totals(table, counters, key), keyValues);
    List<TableColumn> added = new ArrayList<>();
    List<TableColumn> cleared = new ArrayList<>();
    List<@Nullable Object> parameters = new ArrayList<>();
    for (int i = 0; i < counters.size(); i++) {
      TableColumn counter = counters.get(i);
      Long wanted = (Long) row.get(columns.indexOf(counter));
      Long held = stored.isEmpty() ? null : stored.get().get(i);
      if (wanted == null && held != null) {
        cleared.add(counter);
      } else if (wanted != null && !wanted.equals(held)) {
        added.add(counter);
        parameters.add(held == null ? wanted : difference(wanted, held, counter));
      }
    }
    parameters.addAll(keyValues);
    if (!added.isEmpty()) {
      queue(Statements.add(table, added, key), parameters);
    }
    if (!cleared.isEmpty()) {
      queue(Statements.clear(table, cleared, key), keyValues);
    }
  }

  private void queue(String sql, List<@Nullable Object> parameters) {
    batches.computeIfAbsent(sql, first -> new ArrayList<>()).add(parameters);
  }

  private static long difference(long wanted, long held, TableColumn counter) {
    try {
      return Math.subtractExact(wanted, held);
    } catch (ArithmeticException e) {
      throw SqlState.NUMBER_OUT_OF_RANGE.error(
          e, "Counter '%s' cannot go from %d to %d in one addition", counter.name(), held, wanted);
    }
  }
}
