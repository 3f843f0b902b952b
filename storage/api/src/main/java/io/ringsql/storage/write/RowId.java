package io.ringsql.storage.write;

import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Table;
import java.util.List;

/** Names one row. Without clustering values, it names a partition's static cells. */
public record RowId(Table table, PartitionKey partition, List<Object> clustering) {
  public RowId staticCells() {
    return new RowId(table, partition, List.of());
  }
}
