package io.ringsql.storage.ring;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.WriteClock;
import java.time.Instant;
import java.util.List;

/** Refuses what a coordinator would, so that a write in several batches is refused as a whole. */
final class MutationCheck {
  private MutationCheck() {}

  static void check(Mutation mutation, Instant now) {
    Table table = mutation.table();
    if (mutation.key().isEmpty()) {
      throw SqlState.MISSING_KEY.error(
          "The partition key '%s' of %s cannot be empty",
          table.partitionKey().get(0).name(), table.qualifiedName());
    }
    int partitionKeyBytes = mutation.key().bytes().length;
    long bytes = 0;
    for (Change change : mutation.changes()) {
      WriteClock.checkNotAhead(change.timestamp(), now);
      bytes += partitionKeyBytes;
      if (change instanceof Change.Put put) {
        bytes += keyBytes(table, put.clustering()) + valueBytes(put);
      } else {
        Slice slice = ((Change.Delete) change).slice();
        bytes +=
            Math.max(
                keyBytes(table, slice.start().prefix()), keyBytes(table, slice.end().prefix()));
      }
    }
    Limit.MUTATION_BYTES.check(bytes);
  }

  private static long keyBytes(Table table, List<Object> clustering) {
    long bytes = 0;
    for (int i = 0; i < clustering.size(); i++) {
      bytes += table.clustering().get(i).type().encode(clustering.get(i)).length;
    }
    Limit.KEY_BYTES.check(bytes);
    return bytes;
  }

  private static long valueBytes(Change.Put put) {
    long bytes = 0;
    for (int i = 0; i < put.columns().size(); i++) {
      Object value = put.values().get(i);
      int length = value == null ? 0 : put.columns().get(i).type().encode(value).length;
      Limit.VALUE_BYTES.check(length);
      bytes += length;
    }
    return bytes;
  }
}
