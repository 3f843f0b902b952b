package io.ringsql.adapter.write;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.plan.QueryPlan;
import io.ringsql.adapter.plan.QueryRun;
import io.ringsql.adapter.result.Result;
import io.ringsql.adapter.result.Signature;
import io.ringsql.adapter.statement.Using;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE. Its query gives each row's primary key, then for each assigned column the cell's time
 * to live and write time, then the values that had to be computed.
 */
final class UpdateRows extends WriteCommand implements RowEdit {
  private final QueryPlan query;
  private final Cells cells;
  private final int keyWidth;

  UpdateRows(RowLayout layout, Using using, Cells cells, QueryPlan query) {
    super("Update", layout, using, query);
    this.query = query;
    this.cells = cells;
    this.keyWidth = layout.table().primaryKey().size();
  }

  @Override
  public Signature signature() {
    return cells.signature(query.signature());
  }

  @Override
  public Result execute(Invocation invocation) {
    QueryRun run = new QueryRun(query, invocation.forAllRows(), true);
    long timestamp = stamp.timestamp(invocation);
    long count =
        RowStream.write(
            run,
            editor(invocation),
            editTypes(),
            query.readsOf(table()) > 1,
            row -> writes(row, timestamp),
            new WritePipeline(table(), invocation));
    return new Result.Count(count, invocation.warnings());
  }

  @Override
  public UnaryOperator<@Nullable Object[]> editor(Invocation invocation) {
    OptionalInt givenTtl = stamp.ttl(invocation);
    return found -> assigned(found, invocation, givenTtl);
  }

  @Override
  public List<DataType> editTypes() {
    List<DataType> types = new ArrayList<>(typesOf(layout.columns()));
    types.addAll(Collections.nCopies(cells.size(), ScalarType.INT));
    return types;
  }

  /** Returns the key, the new values, and the time to live of each. */
  private @Nullable Object[] assigned(
      @Nullable Object[] found, Invocation invocation, OptionalInt givenTtl) {
    @Nullable Object[] row = Arrays.copyOf(found, keyWidth + 2 * cells.size());
    for (int i = 0; i < cells.size(); i++) {
      Integer remaining = (Integer) found[keyWidth + 2 * i];
      boolean hadValue = found[keyWidth + 2 * i + 1] != null;
      int kept = hadValue ? Objects.requireNonNullElse(remaining, 0) : table().defaultTtl();
      row[keyWidth + i] = cells.value(i, invocation.arguments(), found);
      row[keyWidth + cells.size() + i] = givenTtl.orElse(kept);
    }
    return layout.convert(row);
  }

  /** A change has one time to live, so cells that differ in theirs need one each. */
  @Override
  public List<RowWrite> writes(@Nullable Object[] row, long timestamp) {
    Map<Integer, List<Integer>> cellsByTtl = new TreeMap<>();
    for (int i = 0; i < cells.size(); i++) {
      Integer ttl = (Integer) requireNonNull(row[keyWidth + cells.size() + i]);
      cellsByTtl.computeIfAbsent(ttl, same -> new ArrayList<>()).add(i);
    }
    PartitionKey key = layout.partitionKey(row);
    List<RowWrite> writes = new ArrayList<>(1);
    cellsByTtl.forEach(
        (ttl, group) -> {
          List<Column> columns = group.stream().map(layout.regularColumns()::get).toList();
          List<@Nullable Object> values = new ArrayList<>();
          group.forEach(cell -> values.add(row[keyWidth + cell]));
          writes.add(
              RowWrite.of(
                  key,
                  new Change.Put(layout.clustering(row), columns, values, false, timestamp, ttl)));
        });
    return writes;
  }
}
