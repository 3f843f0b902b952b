package io.ringsql.adapter.execute.read;

import static java.util.Objects.requireNonNullElse;

import io.ringsql.adapter.analyze.algebra.PartitionLimit;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.execute.pipeline.Pipeline;
import io.ringsql.adapter.execute.sort.Sorting;
import io.ringsql.adapter.execute.transaction.TransactionStore;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.ReadContext;
import io.ringsql.adapter.plan.read.ReadRun;
import io.ringsql.adapter.plan.read.RowLimit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.KeyFilter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The operators at the leaves of a plan. */
public final class TableReads {
  private TableReads() {}

  public static BatchCursor open(PlanNode.Read read, Execution execution) {
    ReadRun run = read.plan().in(execution);
    Access access = read.plan().resolve(run, execution);
    ReadRequest planned = access.request();
    if (planned == null) {
      return BatchCursor.EMPTY;
    }
    ReadRequest request = run.adjusted(planned);
    List<PassedKeys.Filtered> filters =
        isLimited(access, request) ? List.of() : PassedKeys.of(execution).forRead(read.plan());
    // A transaction or a view can show other values than the store has.
    boolean storeMayFilter =
        !filters.isEmpty()
            && !(run.context().store() instanceof TransactionStore)
            && !run.context().readsFromBase(request.table());
    BatchCursor rows =
        open(
            read, run, access, storeMayFilter ? withFilters(request, filters) : request, execution);
    for (PassedKeys.Filtered filter : filters) {
      rows = Pipeline.of(rows, filter, execution);
    }
    return rows;
  }

  private static boolean isLimited(Access access, ReadRequest request) {
    return request.limit() != ReadRequest.UNLIMITED
        || request.partitionLimit() != ReadRequest.UNLIMITED
        || access.leftoverLimit() != null
        || access.sufficient() != null;
  }

  private static ReadRequest withFilters(ReadRequest request, List<PassedKeys.Filtered> filters) {
    return request.withKeyFilters(
        filters.stream()
            .map(
                each ->
                    new KeyFilter(request.selectors().get(each.field()).column(), each.values()))
            .toList());
  }

  private static BatchCursor open(
      PlanNode.Read read, ReadRun run, Access access, ReadRequest request, Execution execution) {
    checkFilled(request.table(), run.context());
    int width = read.selectors().size();
    Function<ReadRequest, BatchCursor> pages =
        each ->
            access.pastZeros().isEmpty()
                ? PageCursor.open(run, access, each, width, execution)
                : BatchCursor.of(new SignedZeroRead(run, access, each, width, execution));
    PartitionLimit.Sufficient sufficient = access.sufficient();
    Operator stored =
        same ->
            sufficient == null
                ? pages.apply(request)
                : new SufficientRead(request, sufficient, pages, execution);
    Operator rows =
        read.aggregates() && !request.aggregates()
            ? new GroupsOfOne(read.selectors()).on(stored)
            : stored;
    Access.LeftoverLimit limit = access.leftoverLimit();
    if (limit != null) {
      // A limit that only saves work is left over just for a single partition, which needs no key.
      PlanNode.PartitionRows partitions =
          requireNonNullElse(
              read.partitionRows(), new PlanNode.PartitionRows(List.of(), List.of()));
      rows =
          new PartitionLimiting(
              limit.sortsFirst()
                  ? new Sorting(rows, partitions.order(), same -> RowLimit.UNLIMITED)
                  : rows,
              partitions.key(),
              limit.rows(),
              request.source() instanceof Source.Partitions listed
                  ? listed.partitions().size()
                  : RowLimit.UNLIMITED);
    }
    return access.ordered()
        ? rows.open(execution)
        : new Sorting(rows, read.order(), same -> run.wanted()).open(execution);
  }

  private static void checkFilled(Table table, ReadContext context) {
    if (table.kind() == Table.Kind.SUMMARY && table.id() == 0) {
      // Another client may have filled it.
      context.store().refreshSchema(context.options().timeout()).checkCurrent(table);
      throw context.rights().mayRead(table)
          ? SqlState.WRONG_STATE.error(
              "Summary %1$s has not been filled. Run REFRESH MATERIALIZED VIEW %1$s",
              table.qualifiedName())
          : SqlState.WRONG_STATE.error("A summary behind a view has not been filled");
    }
  }

  public static Cursor open(
      PlanNode.BuiltIn read, List<BatchExpression> keyConditions, Execution execution) {
    Predicate<@Nullable Object[]> wanted =
        key -> keyConditions.stream().allMatch(test -> test.holds(key, execution));
    return Cursor.of(
            read.table().rows().read(execution.snapshot(), wanted, read.usedColumns()).iterator())
        .map(
            row -> {
              execution.cancellation().check();
              return row;
            });
  }
}
