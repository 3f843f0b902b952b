package io.ringsql.adapter.plan.access;

import io.ringsql.adapter.analyze.algebra.ColumnOrder;
import io.ringsql.adapter.analyze.algebra.PartitionLimit;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The orders that a read is asked for, and its limit on each partition.
 *
 * @param result the order of the result
 * @param counted the order in which the limit on each partition counts rows
 * @param perPartition gives that limit, if there is one
 * @param sufficient the limit, if it is one that need not be applied
 */
record ReadOrder(
    Table table,
    List<ColumnOrder> result,
    List<ColumnOrder> counted,
    @Nullable Expression perPartition,
    PartitionLimit.@Nullable Sufficient sufficient) {
  /**
   * What the store can do of all that in one execution.
   *
   * @param ordered whether its rows come in the order of the result
   */
  record Pushed(
      boolean reversed,
      boolean ordered,
      long partitionLimit,
      long limit,
      List<TableColumn> nullsHigh,
      Access.@Nullable LeftoverLimit leftover,
      PartitionLimit.@Nullable Sufficient sufficient,
      List<TableColumn> pastZeros) {}

  static ReadOrder of(TableRead read, OperandCompiler expressions) {
    PartitionLimit limit = read.partitionLimit();
    Expression count = limit == null ? null : expressions.compile(limit.count());
    if (limit instanceof PartitionLimit.Sufficient enough) {
      return new ReadOrder(read.table(), read.order(), enough.order(), count, enough);
    }
    List<ColumnOrder> counted =
        limit instanceof PartitionLimit.Exact exact ? read.byColumns(exact.order()) : List.of();
    return new ReadOrder(read.table(), read.order(), counted, count, null);
  }

  /** Says whether there is a limit that is applied only if the stored order serves. */
  boolean dependsOnStoredOrder() {
    return sufficient != null && !counted.isEmpty();
  }

  /** Returns this without such a limit. */
  ReadOrder certain() {
    return dependsOnStoredOrder() ? withoutLimit() : this;
  }

  private ReadOrder withoutLimit() {
    return new ReadOrder(table, result, List.of(), null, null);
  }

  long rowsOfEachPartition(ExpressionContext context) {
    if (perPartition == null) {
      return ReadRequest.UNLIMITED;
    }
    // A bound that no row's number meets is left to the filter above the read.
    long count =
        perPartition.evaluate(Expression.NO_ROW, context) instanceof Number given
            ? given.longValue()
            : 1;
    return count <= 1 ? 1 : sufficient != null && sufficient.exclusive() ? count - 1 : count;
  }

  /**
   * Splits the work between the store and the caller.
   *
   * @param filtersAll whether the store returns only rows that meet all conditions
   * @param wanted how many rows the query will take at most
   */
  Pushed push(
      Source source, Region region, boolean filtersAll, long wanted, ExpressionContext context) {
    StoredOrder forResult = giving(result, source, region);
    StoredOrder forCount = giving(counted, source, region);
    StoredOrder direction = counted.isEmpty() ? forResult : forCount;
    boolean givesResultOrder = direction != StoredOrder.NEITHER && direction == forResult;
    boolean onePartition =
        source instanceof Source.Partitions keys && keys.partitions().size() == 1;
    boolean ordered = result.isEmpty() || (onePartition && givesResultOrder);
    boolean sortsFirst = forCount == StoredOrder.NEITHER;
    boolean storeCounts = filtersAll && !sortsFirst;
    boolean bothEnds = sufficient != null && sufficient.bothEnds();
    // Counting here saves work only where it ends the read, and must not count a misplaced NULL.
    boolean endsRead =
        onePartition
            && !sortsFirst
            && !bothEnds
            && (!table.nullableKeys() || nullsHigh(counted.stream()).isEmpty());
    // Our stores find a view's rows in its base table, in another order.
    boolean sortsView = table.view() != null && !counted.isEmpty();
    if (sufficient != null && (sortsView || !(storeCounts || endsRead))) {
      return withoutLimit().push(source, region, filtersAll, wanted, context);
    }
    long limit = storeCounts ? wanted : ReadRequest.UNLIMITED;
    // The first rows of all partitions are among the first rows of each.
    long ofEach = ordered || !givesResultOrder ? ReadRequest.UNLIMITED : limit;
    List<ColumnOrder> reliedOn =
        Stream.concat(
                ordered || ofEach != ReadRequest.UNLIMITED ? result.stream() : Stream.empty(),
                sortsFirst ? Stream.empty() : counted.stream())
            .toList();
    List<TableColumn> pastZeros = pastZeros(reliedOn, region);
    // Putting the rows of a zero in order can give more of them than the store counted.
    boolean countsHere = !storeCounts || (sufficient == null && !pastZeros.isEmpty());
    long asked = rowsOfEachPartition(context);
    return new Pushed(
        direction == StoredOrder.BACKWARDS,
        ordered,
        storeCounts ? Math.min(ofEach, asked) : ofEach,
        ordered ? limit : ReadRequest.UNLIMITED,
        table.nullableKeys() ? nullsHigh(reliedOn.stream()) : List.of(),
        countsHere && perPartition != null ? new Access.LeftoverLimit(asked, sortsFirst) : null,
        sufficient,
        pastZeros);
  }

  /** Returns {@link Access#pastZeros} for an order that is left to the store. */
  private List<TableColumn> pastZeros(List<ColumnOrder> order, Region region) {
    int last =
        order.stream().mapToInt(key -> table.clustering().indexOf(key.column())).max().orElse(0);
    boolean mayMeetZero =
        table.nullableKeys()
            && table.clustering().subList(0, Math.max(0, last)).stream()
                .filter(
                    column ->
                        column.type() == ScalarType.FLOAT || column.type() == ScalarType.DOUBLE)
                .anyMatch(
                    column ->
                        !(region.onlyValue(column) instanceof Number only
                            && only.doubleValue() != 0));
    return mayMeetZero ? table.clustering().subList(0, last + 1) : List.of();
  }

  /** Says whether an order needs no sort, whatever slices of a partition are read. */
  boolean isStored(List<ColumnOrder> order) {
    return StoredOrder.giving(order, table, Region.EVERYWHERE) != StoredOrder.NEITHER;
  }

  private StoredOrder giving(List<ColumnOrder> order, Source source, Region region) {
    return source instanceof Source.Indexed && !order.isEmpty()
        ? StoredOrder.NEITHER
        : StoredOrder.giving(order, table, region);
  }

  /** Returns the clustering columns whose NULLs, if the store has any, must sort high. */
  private static List<TableColumn> nullsHigh(Stream<ColumnOrder> order) {
    return order
        .filter(key -> !key.nullsLow() && key.column().role() == TableColumn.Role.CLUSTERING)
        .map(ColumnOrder::column)
        .distinct()
        .toList();
  }
}
