package io.ringsql.adapter.execute.write.conditional;

import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.transaction.KeyedRows;
import io.ringsql.adapter.execute.transaction.TransactionStore;
import io.ringsql.adapter.plan.read.MaskCheck;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.RowId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows of one table that a write has read by their keys, in one request. */
public final class FoundRows {
  /** Orders the rows of one table. Keys such as 2.5 and 2.50 name the same row. */
  static final Comparator<RowId> ORDER =
      (left, right) -> KeyedRows.order(left.table()).compare(left, right);

  private final Map<RowId, @Nullable Object[]> rows = new TreeMap<>(ORDER);

  private FoundRows() {}

  /** Reads some fields of each row. Static cells count as a row while one of them has a value. */
  public static FoundRows read(
      List<RowId> wanted, List<Selector> selectors, Invocation invocation) {
    FoundRows found = new FoundRows();
    if (wanted.isEmpty()) {
      return found;
    }
    Table table = wanted.get(0).table();
    invocation.cancellation().check();
    checkMasks(table, selectors, invocation);
    KeyedRows keyed = new KeyedRows(invocation.store(), table, invocation.options());
    keyed
        .find(wanted, selectors)
        .forEach(
            (row, fields) -> {
              boolean statics = namesStatics(row);
              if (!statics || keyed.exists(row)) {
                // Static cells come with the partition's first row, which is not theirs.
                @Nullable Object[] own = new Object[selectors.size()];
                Arrays.setAll(
                    own, i -> !statics || selectors.get(i).column().isStatic() ? fields[i] : null);
                found.rows.put(row, own);
              }
            });
    if (invocation.store() instanceof TransactionStore transaction) {
      transaction.noteAbsent(
          wanted.stream().filter(row -> found.get(row) == null).collect(Collectors.toSet()));
    }
    return found;
  }

  /** Reads the rows of some writes, and returns a test of whether one is as its write expects. */
  static Predicate<RowCommit> meeting(List<RowCommit> writes, Invocation invocation) {
    List<TableColumn> columns =
        writes.stream()
            .map(RowCommit::expected)
            .filter(Objects::nonNull)
            .flatMap(values -> values.keySet().stream())
            .distinct()
            .toList();
    FoundRows stored =
        read(
            writes.stream().map(RowCommit::row).toList(),
            columns.stream().map(Selector::value).toList(),
            invocation);
    return write -> {
      @Nullable Object[] found = stored.get(write.row());
      Map<TableColumn, @Nullable Object> expected = write.expected();
      if (found == null || expected == null) {
        return found == null && expected == null;
      }
      return expected.keySet().stream()
          .allMatch(column -> isSame(column, expected.get(column), found[columns.indexOf(column)]));
    };
  }

  public static boolean isSame(TableColumn column, @Nullable Object one, @Nullable Object other) {
    if (one == null || other == null) {
      return one == null && other == null;
    }
    return column.type().compare(one, other) == 0;
  }

  /** Refuses to go by values of which this client reads only masks. */
  public static void checkMasks(Table table, List<Selector> selectors, Invocation invocation) {
    for (TableColumn masked :
        invocation.store().maskedColumns(table, invocation.settings().timeout())) {
      if (selectors.contains(Selector.value(masked))) {
        throw MaskCheck.refusal(table, masked, invocation.settings().rights());
      }
    }
  }

  /** Returns the selected fields, or null if there is no such row. */
  public @Nullable Object @Nullable [] get(RowId row) {
    return rows.get(row);
  }

  public static boolean namesStatics(RowId row) {
    return row.clustering().size() < row.table().clustering().size();
  }
}
