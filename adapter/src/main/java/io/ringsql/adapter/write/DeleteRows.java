package io.ringsql.adapter.write;

import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.plan.QueryPlan;
import io.ringsql.adapter.plan.QueryRun;
import io.ringsql.adapter.result.Result;
import io.ringsql.adapter.result.Signature;
import io.ringsql.adapter.runtime.Cursor;
import io.ringsql.adapter.statement.Using;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.write.Change;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A DELETE. Its query gives each row's primary key. */
final class DeleteRows extends WriteCommand implements RowEdit {
  private final QueryPlan query;

  DeleteRows(RowLayout layout, Using using, QueryPlan query) {
    super("Delete from", layout, using, query);
    this.query = query;
  }

  @Override
  public Signature signature() {
    return new Signature(query.signature().parameters(), List.of());
  }

  @Override
  public Result execute(Invocation invocation) {
    QueryRun run = new QueryRun(query, invocation.forAllRows(), true);
    long timestamp = stamp.timestamp(invocation);
    WritePipeline pipeline = new WritePipeline(table(), invocation);
    List<Source.Partition> whole = NamedSlices.of(query, run);
    long count =
        whole != null
            ? deleteSlices(run, whole, timestamp, pipeline)
            : RowStream.write(
                run,
                editor(invocation),
                editTypes(),
                query.readsOf(table()) > 1,
                row -> writes(row, timestamp),
                pipeline);
    return new Result.Count(count, invocation.warnings());
  }

  @Override
  public UnaryOperator<@Nullable Object[]> editor(Invocation invocation) {
    return UnaryOperator.identity();
  }

  @Override
  public List<DataType> editTypes() {
    return typesOf(layout.columns());
  }

  @Override
  public List<RowWrite> writes(@Nullable Object[] row, long timestamp) {
    return List.of(deletion(row, timestamp));
  }

  /**
   * The row of a partition's static cells goes by clearing them, which spares any row that another
   * client has just added. Counters cannot be cleared, so there the partition goes.
   */
  private RowWrite deletion(@Nullable Object[] row, long timestamp) {
    PartitionKey key = layout.partitionKey(row);
    List<Object> clustering = layout.clustering(row);
    if (clustering.size() < table().clustering().size()) {
      List<Column> statics = table().columns().stream().filter(RowLayout::isStatic).toList();
      if (statics.stream().noneMatch(WritePlanner::isCounter)) {
        List<@Nullable Object> nulls = Collections.nCopies(statics.size(), null);
        return RowWrite.of(key, new Change.Put(clustering, statics, nulls, false, timestamp, 0));
      }
    }
    return tombstone(key, Slice.of(clustering), timestamp);
  }

  private long deleteSlices(
      QueryRun run, List<Source.Partition> partitions, long timestamp, WritePipeline pipeline) {
    long count = 0;
    try (Cursor rows = run.open()) {
      while (rows.next() != null) {
        count++;
      }
    }
    List<RowWrite> tombstones = new ArrayList<>();
    for (Source.Partition partition : partitions) {
      partition
          .slices()
          .forEach(slice -> tombstones.add(tombstone(partition.key(), slice, timestamp)));
    }
    pipeline.add(tombstones);
    pipeline.finish();
    return count;
  }

  private static RowWrite tombstone(PartitionKey key, Slice slice, long timestamp) {
    return RowWrite.of(key, new Change.Delete(slice, timestamp));
  }
}
