package io.ringsql.adapter.plan.estimate;

import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.Store;
import io.ringsql.storage.read.ReadPrices;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What one execution knows of its tables, for a plan to be made by. It notes what it is asked, so
 * that the plan can serve each later execution that would give much the same answers.
 */
public final class Statistics {
  /** By what factor a size, and the share of rows that a condition keeps, may change. */
  private static final double SIZE_DRIFT = 2;

  private static final double SHARE_DRIFT = 4;

  /** So few sampled rows are chance. */
  private static final int NOISE_ROWS = 5;

  private record Measurement(Table table, Expression condition, int rows) {}

  /** What a plan was made by. It keeps nothing of the execution. */
  public static final class Assumptions {
    private final Map<Table, TableCount> counts;
    private final Set<Table> scannable;
    private final List<Measurement> measurements;
    private final int argumentsHash;

    private Assumptions(Statistics source) {
      this.counts = source.counts;
      this.scannable = source.scannable;
      this.measurements = List.copyOf(source.measurements);
      this.argumentsHash = source.argumentsHash;
    }

    /** It decides only how fast a plan is, so a hash can stand for the arguments. */
    public boolean holdFor(Statistics now) {
      return scannable.equals(now.scannable)
          && counts.entrySet().stream()
              .allMatch(
                  then ->
                      isNear(then.getValue().rows(), now.count(then.getKey()).rows(), SIZE_DRIFT))
          && (argumentsHash == now.argumentsHash
              || measurements.stream()
                  .allMatch(
                      then ->
                          isNear(
                              then.rows + NOISE_ROWS,
                              now.sample(then.table).count(then.condition, now.context)
                                  + NOISE_ROWS,
                              SHARE_DRIFT)));
    }

    private static boolean isNear(double one, double other, double factor) {
      return one <= other * factor && other <= one * factor;
    }
  }

  private final Store store;
  private final Map<Table, TableCount> counts;
  private final Set<Table> scannable;
  private final Predicate<Table> readable;
  private final ExpressionContext context;
  private final int argumentsHash;
  private final Map<Table, TableSample> samples = new HashMap<>();
  private final List<Measurement> measurements = new ArrayList<>();

  /**
   * Describes an execution, of which {@code context} has the arguments.
   *
   * @param counts for every table that the query reads
   * @param scannable the tables that it may scan
   * @param readable those that its user may read. A sample of another, behind a view, could show in
   *     the plan
   */
  public Statistics(
      Store store,
      Map<Table, TableCount> counts,
      Set<Table> scannable,
      Predicate<Table> readable,
      ExpressionContext context,
      int argumentsHash) {
    this.store = store;
    this.counts = counts;
    this.scannable = scannable;
    this.readable = readable;
    this.context = context;
    this.argumentsHash = argumentsHash;
  }

  /** Reads the samples ahead, so that the limit on the time to plan is not spent on the store. */
  public void takeSamples() {
    counts.keySet().forEach(this::sample);
  }

  public Assumptions assumptions() {
    return new Assumptions(this);
  }

  public ReadPrices prices() {
    return store.readPrices();
  }

  public boolean mayScan(Table table) {
    return scannable.contains(table);
  }

  /** A table that only this plan reads, if there is one, counts as empty. */
  public TableCount count(Table table) {
    return counts.getOrDefault(table, new TableCount(0, 0));
  }

  /** Estimates how many different values a column has. */
  public double distinctValues(Table table, int place) {
    TableCount count = count(table);
    TableColumn column = table.columns().get(place);
    if (table.partitionKey().equals(List.of(column))) {
      return count.partitions();
    }
    boolean isShared = column.isStatic() || column.role() == TableColumn.Role.PARTITION_KEY;
    double most = isShared ? count.partitions() : count.rows();
    TableSample sample = sample(table);
    if (sample.shows(ImmutableBitSet.of(place))) {
      return Math.min(most, sample.distinctValues(place));
    }
    return column.role() == TableColumn.Role.CLUSTERING
        ? count.rowsPerPartition()
        : Math.sqrt(most);
  }

  TableSample sample(Table table) {
    context.cancellation().check();
    return samples.computeIfAbsent(
        table,
        any -> readable.test(table) ? TableStatistics.sample(store, table) : TableSample.NONE);
  }

  /** Counts the sampled rows that meet a condition on a table's columns. */
  int measure(Table table, Expression condition) {
    int rows = sample(table).count(condition, context);
    measurements.add(new Measurement(table, condition, rows));
    return rows;
  }
}
