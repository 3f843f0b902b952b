package io.ringsql.storage.local.replica;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.format.GroupKey;
import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One result row for each group of stored rows, in the order in which the groups were first seen.
 */
final class Groups implements PageRows {
  /** About what a field of a group takes on the heap, besides its value. */
  private static final int FIELD_BYTES = 48;

  private final List<Selector> selectors;
  private final TableColumn[] keyColumns;

  /** The places of the selectors that are partial aggregates. */
  private final int[] aggregates;

  private final Map<GroupKey, StoredAccumulator[]> groups = new LinkedHashMap<>();
  private final GroupKey key = new GroupKey();

  Groups(ReadRequest request) {
    this.selectors = request.selectors();
    if (request.limit() != ReadRequest.UNLIMITED
        || request.partitionLimit() != ReadRequest.UNLIMITED) {
      throw SqlState.INVALID_ARGUMENT.error("A read of partial aggregates can have no limit");
    }
    this.keyColumns =
        selectors.stream()
            .filter(each -> !each.isAggregate())
            .map(Selector::column)
            .toArray(TableColumn[]::new);
    this.aggregates =
        IntStream.range(0, selectors.size()).filter(i -> selectors.get(i).isAggregate()).toArray();
  }

  @Override
  public int add(RowReader row) {
    key.clear();
    for (TableColumn column : keyColumns) {
      row.addTo(key, column);
    }
    int grown = 0;
    StoredAccumulator[] group = groups.get(key);
    if (group == null) {
      group =
          selectors.stream()
              .map(selector -> StoredAccumulator.start(selector, row))
              .toArray(StoredAccumulator[]::new);
      groups.put(key.copy(), group);
      grown = 2 * key.size() + FIELD_BYTES * group.length;
    }
    for (int field : aggregates) {
      grown += group[field].add(row);
    }
    return grown;
  }

  @Override
  public int size() {
    return groups.size();
  }

  @Override
  public RowBatch build() {
    List<@Nullable Object[]> rows = new ArrayList<>(groups.size());
    for (StoredAccumulator[] group : groups.values()) {
      @Nullable Object[] fields = new Object[group.length];
      for (int i = 0; i < fields.length; i++) {
        fields[i] = group[i].result();
      }
      rows.add(fields);
    }
    return RowBatch.ofRows(rows);
  }
}
