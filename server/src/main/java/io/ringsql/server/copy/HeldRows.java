package io.ringsql.server.copy;

import static java.util.Objects.requireNonNull;

import io.ringsql.server.cells.CellReader;
import io.ringsql.server.cells.Puts;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What one store holds of some rows, which may have come from another. */
final class HeldRows {
  record Cell(Object value, long timestamp) {}

  private final Comparator<List<Object>> clusteringOrder;
  private final Map<PartitionKey, Map<List<Object>, Mutation>> rows = new HashMap<>();

  /** Reads from {@code table} each row that {@code mutations} write to. */
  HeldRows(Endpoint endpoint, Table table, List<Mutation> mutations) {
    clusteringOrder = clusteringOrder(table);
    Map<PartitionKey, List<Slice>> slices = new TreeMap<>();
    for (Mutation mutation : mutations) {
      for (Change.Put put : Puts.of(mutation)) {
        slices
            .computeIfAbsent(mutation.key(), key -> new ArrayList<>())
            .add(Slice.of(put.clustering()));
      }
    }
    List<Source.Partition> partitions = new ArrayList<>();
    slices.forEach(
        (key, its) -> partitions.add(new Source.Partition(key, Slice.normalize(table, its))));
    try (CellReader reader =
        new CellReader(
            endpoint.store(), table, new Source.Partitions(partitions), endpoint.options())) {
      reader.forEach(
          row ->
              rows.computeIfAbsent(row.key(), key -> new TreeMap<>(clusteringOrder))
                  .put(Puts.of(row).get(0).clustering(), row));
    }
  }

  boolean hasRow(PartitionKey key, List<Object> clustering) {
    return row(key, clustering).isPresent();
  }

  Optional<Cell> cell(PartitionKey key, List<Object> clustering, String column) {
    for (Change.Put put : row(key, clustering).map(Puts::of).orElse(List.of())) {
      for (int i = 0; i < put.columns().size(); i++) {
        if (put.columns().get(i).name().equals(column)) {
          return Optional.of(new Cell(requireNonNull(put.values().get(i)), put.timestamp()));
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Mutation> row(PartitionKey key, List<Object> clustering) {
    return Optional.ofNullable(rows.get(key)).map(partition -> partition.get(clustering));
  }

  private static Comparator<List<Object>> clusteringOrder(Table table) {
    return (left, right) -> {
      int order = 0;
      for (int i = 0; order == 0 && i < left.size(); i++) {
        order = table.clustering().get(i).compareStored(left.get(i), right.get(i));
      }
      return order;
    };
  }
}
