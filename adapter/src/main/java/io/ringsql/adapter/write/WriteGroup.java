package io.ringsql.adapter.write;

import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Row writes that go to the store in one request, as one mutation for each partition. */
final class WriteGroup {
  private final Map<PartitionKey, List<Change>> partitions = new LinkedHashMap<>();
  private long bytes;

  static long bytesOf(List<RowWrite> writes) {
    long total = 0;
    for (RowWrite write : writes) {
      total += write.bytes();
    }
    return total;
  }

  void add(List<RowWrite> writes) {
    for (RowWrite write : writes) {
      partitions.computeIfAbsent(write.key(), key -> new ArrayList<>(1)).add(write.change());
      bytes += write.bytes();
    }
  }

  long bytes() {
    return bytes;
  }

  List<Mutation> mutationsOf(Table table) {
    List<Mutation> mutations = new ArrayList<>(partitions.size());
    partitions.forEach((key, changes) -> mutations.add(new Mutation(table, key, changes)));
    return mutations;
  }
}
