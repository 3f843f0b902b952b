package io.ringsql.adapter.plan.estimate;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a table. Partitions lie in the order of their keys' hashes, so those are a
 * random choice of them. The rows serve only to estimate, and never reach a result.
 */
final class TableSample {
  static final TableSample NONE =
      new TableSample(List.of(), List.of(), ImmutableBitSet.of(), false, 0);

  private static final int MAX_ROWS = 2_000;
  private static final int PAGE_ROWS = 500;
  private static final int MAX_BYTES = 2 << 20;
  private static final int VALUE_BYTES = 40;

  /** Of larger partitions only the first rows are taken, so that the sample has many. */
  private static final int PARTITION_ROWS = 20;

  /** Each has a place for every column of the table. */
  private final List<@Nullable Object[]> rows;

  private final List<Integer> partitionKey;
  private final ImmutableBitSet columns;
  private final boolean whole;
  private final int bytes;
  private final Map<Integer, Double> distinctValues = new ConcurrentHashMap<>();

  private TableSample(
      List<@Nullable Object[]> rows,
      List<Integer> partitionKey,
      ImmutableBitSet columns,
      boolean whole,
      int bytes) {
    this.rows = rows;
    this.partitionKey = partitionKey;
    this.columns = columns;
    this.whole = whole;
    this.bytes = bytes;
  }

  static TableSample take(Store store, Table table, TableCount count, Duration patience) {
    boolean cutsPartitions = count.rows() > MAX_ROWS && count.rowsPerPartition() > PARTITION_ROWS;
    List<TableColumn> all = table.columns();
    List<Integer> taken =
        IntStream.range(0, all.size())
            .filter(i -> all.get(i).type() instanceof ScalarType type && type != ScalarType.BLOB)
            .boxed()
            .toList();
    long ofEach = Math.max(PARTITION_ROWS, Math.round(MAX_ROWS / count.partitions()));
    ReadRequest request =
        ReadRequest.of(table, Source.everything())
            .withSelectors(taken.stream().map(all::get).map(Selector::value).toList())
            .withLimits(cutsPartitions ? ofEach : ReadRequest.UNLIMITED, MAX_ROWS)
            .withPageRows(PAGE_ROWS);
    List<@Nullable Object[]> rows = new ArrayList<>();
    long deadline = System.nanoTime() + patience.toNanos();
    int bytes = 0;
    boolean ended = false;
    try (Pages pages =
        store.read(request, new RequestOptions(StoreConsistency.LOCAL_ONE, patience))) {
      while (!ended && bytes < MAX_BYTES && System.nanoTime() - deadline < 0) {
        Page page = pages.next();
        ended = page == null;
        for (int i = 0; page != null && i < page.rows().size() && bytes < MAX_BYTES; i++) {
          @Nullable Object[] values = page.rows().get(i);
          @Nullable Object[] row = new Object[all.size()];
          for (int place = 0; place < values.length; place++) {
            row[taken.get(place)] = values[place];
            bytes += VALUE_BYTES + (values[place] instanceof String text ? text.length() : 0);
          }
          rows.add(row);
        }
      }
    }
    // The first rows of a partition say nothing of the range of its clustering values.
    List<Integer> typical =
        taken.stream().filter(i -> !(cutsPartitions && all.get(i).isKey())).toList();
    return new TableSample(
        rows,
        table.partitionKey().stream().map(all::indexOf).toList(),
        ImmutableBitSet.of(rows.isEmpty() ? List.of() : typical),
        ended && !cutsPartitions && rows.size() < MAX_ROWS,
        bytes);
  }

  int bytes() {
    return bytes;
  }

  int size() {
    return rows.size();
  }

  /** Says whether the sample shows what is typical of these columns. */
  boolean shows(ImmutableBitSet wanted) {
    return !rows.isEmpty() && columns.contains(wanted);
  }

  /** A row on which the condition fails counts as one that it leaves out. */
  int count(Expression condition, ExpressionContext context) {
    int count = 0;
    for (@Nullable Object[] row : rows) {
      context.cancellation().check();
      try {
        count += condition.holds(row, context) ? 1 : 0;
      } catch (RingSqlException e) {
        // The query itself may never meet this row.
      }
    }
    return count;
  }

  /** Estimates how many values a column has in the whole table. It is infinite if none repeats. */
  double distinctValues(int column) {
    return distinctValues.computeIfAbsent(column, this::estimateDistinct);
  }

  /**
   * Two rows agree in a column of d values with a chance of 1/d. Rows of one partition are sampled
   * together and are often alike, so only pairs from different partitions count.
   */
  private double estimateDistinct(int column) {
    Multiset<Object> values = HashMultiset.create();
    Multiset<Object> partitions = HashMultiset.create();
    Multiset<Object> valuesInPartitions = HashMultiset.create();
    for (@Nullable Object[] row : rows) {
      Object value = row[column];
      if (value != null) {
        List<?> key = partitionKey.stream().map(place -> row[place]).toList();
        values.add(value);
        partitions.add(key);
        valuesInPartitions.add(List.of(key, value));
      }
    }
    if (whole || values.isEmpty()) {
      return Math.max(1, values.elementSet().size());
    }
    double agreeing = pairs(values) - pairs(valuesInPartitions);
    double all = values.size() * (values.size() - 1.0) / 2 - pairs(partitions);
    return agreeing == 0
        ? Double.POSITIVE_INFINITY
        : Math.max(values.elementSet().size(), all / agreeing);
  }

  private static double pairs(Multiset<Object> items) {
    return items.entrySet().stream()
        .mapToDouble(each -> each.getCount() * (each.getCount() - 1.0) / 2)
        .sum();
  }
}
